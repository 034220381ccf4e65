#include "sim/rules.h"

#define ROW(id, flags, sentence) {flags, sentence},
const EvRuleInfo ev_rule_info[EV_RULE_COUNT] = {EV_RULES(ROW)};
