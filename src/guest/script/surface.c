#include "guest/script/surface.h"

#include <stdio.h>

static const char surface[] = {
#include "guest/script/surface.txt.inc"
};

const char *ev_js_surface(void)
{
    return surface;
}

const char *ev_js_members(EvHost host, const char *owner)
{
    char start[128];
    snprintf(start, sizeof start, "\n%s %s ", ev_host_is_node(host) ? "node" : "browser", owner);
    const char *line = strstr(surface, start);
    return line != NULL ? line + strlen(start) - 1 : NULL;
}

bool ev_js_next_member(EvHost host, const char **at, EvJsMember *member)
{
    if (*at == NULL || **at != ' ')
        return false;
    member->name = (EvStr){*at + 1, strcspn(*at + 1, ":=")};
    const char *mark = member->name.bytes + member->name.size;
    member->is_tag = *mark == '=';
    member->type = (EvStr){mark + 1, strcspn(mark + 1, "| \n")};
    *at = member->type.bytes + member->type.size;
    member->is_here = **at != '|';
    for (char *end; **at == '|' || **at == ','; *at = end)
        member->is_here |= strtol(*at + 1, &end, 10) == ev_hosts[host].node.usual;
    return true;
}

const char *ev_js_find_member(EvHost host, const char *owner, EvStr name)
{
    const char *at = ev_js_members(host, owner);
    for (; at != NULL && *at == ' '; at += 1 + strcspn(at + 1, " \n")) {
        if (strncmp(at + 1, name.bytes, name.size) == 0 && strcspn(at + 1, ":") == name.size) {
            EvJsMember member;
            return ev_js_next_member(host, &(const char *){at}, &member) && member.is_here ? at
                                                                                           : NULL;
        }
    }
    return NULL;
}

EvStr ev_js_owner_of(const char *at)
{
    while (at[-1] != '\n')
        at--;
    at += strcspn(at, " ") + 1;
    return (EvStr){at, strcspn(at, " ")};
}

bool ev_js_is_builtin(EvHost host, EvStr specifier)
{
    static const char prefix[] = "node:";
    if (specifier.size >= strlen(prefix) && memcmp(specifier.bytes, prefix, strlen(prefix)) == 0)
        return true;
    return ev_js_find_member(ev_host_is_node(host) ? host : EV_NODE, "bareModules", specifier) !=
           NULL;
}

const char *ev_js_advice(EvHost host)
{
    return ev_host_is_node(host)
               ? "`--runtime node` runs the script on real Node"
               : "real code runs with `--runtime node`, or under `everyOrder` in a test that has a "
                 "DOM";
}
