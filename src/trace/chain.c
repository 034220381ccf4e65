#include "trace/chain.h"

EvChain *ev_chain_hold(EvChain *chain)
{
    if (chain != NULL)
        chain->holders++;
    return chain;
}

EvChain *ev_chain_extend(EvChain *older, EvLinkKind kind, EvSite site)
{
    EvChain *link = ev_alloc(sizeof *link);
    *link = (EvChain){.older = ev_chain_hold(older),
                      .name = site.name,
                      .span = site.span,
                      .origin = (uint8_t)site.origin,
                      .holders = 1,
                      .kind = (uint8_t)kind};
    link->length = older != NULL ? older->length + 1 : 1;
    return link;
}

/* Copying only at twice the kept length makes the cost constant for each link. */
EvChain *ev_chain_trim(EvChain *chain)
{
    if (chain == NULL || chain->length < 2 * EV_CHAIN_KEPT)
        return chain;
    EvChain *newest = NULL, **end = &newest;
    const EvChain *link = chain;
    for (uint8_t length = EV_CHAIN_KEPT; length > 0; length--, link = link->older) {
        EvChain *copy =
            ev_chain_extend(NULL, link->kind, (EvSite){link->name, link->span, link->origin});
        copy->length = length;
        copy->is_cut = length == 1;
        *end = copy;
        end = &copy->older;
    }
    ev_chain_release(chain);
    return newest;
}

void ev_chain_release(EvChain *chain)
{
    while (chain != NULL && --chain->holders == 0) {
        EvChain *older = chain->older;
        free(chain);
        chain = older;
    }
}
