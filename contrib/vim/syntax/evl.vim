" Highlighting for evsim scenarios.
if exists("b:current_syntax")
  finish
endif

syntax keyword evlKeyword async await break catch const continue else finally for function if
syntax keyword evlKeyword let log of repeat return throw try while work
syntax keyword evlConstant anytime false null true

syntax keyword evlBuiltin MutationObserver Promise Worker assert cancelAnimationFrame
syntax keyword evlBuiltin cancelIdleCallback choose clearImmediate clearInterval clearTimeout exit
syntax keyword evlBuiltin fetch io nextTick now on onClose postMessage process queueMicrotask
syntax keyword evlBuiltin requestAnimationFrame requestIdleCallback scheduler setImmediate
syntax keyword evlBuiltin setInterval setTimeout sleep

syntax match evlDot /\.\ze\h/ nextgroup=evlMember
syntax keyword evlMember contained addEventListener all allSettled any catch click disconnect
syntax keyword evlMember contained dispatchEvent errors finally length nextTick onMessage post
syntax keyword evlMember contained postTask push race reason ref refresh reject
syntax keyword evlMember contained removeEventListener resolve shift status
syntax keyword evlMember contained stopImmediatePropagation stopPropagation terminate textContent
syntax keyword evlMember contained then unref value yield

syntax match evlNumber /\<\%(0[xob][[:xdigit:]_]\+\|\d[0-9_]*\%(\.\d\+\)\=\%([eE][-+]\=\d\+\)\=\)\%(us\|ms\|s\|min\|h\)\=\>/
syntax region evlString start=/\z(["']\)/ end=/\z1\|$/ contains=evlEscape,evlInterpolation
syntax region evlString start=/`/ end=/`/ contains=evlEscape,evlInterpolation
syntax match evlEscape /\\./ contained
syntax region evlInterpolation matchgroup=evlEscape start=/\${/ end=/}/ contained contains=TOP
syntax match evlComment /\%(#\|\/\/\).*/ contains=@Spell
syntax region evlComment start=/\/\*/ end=/\*\// contains=@Spell

" The words of directives are not reserved, so they count only on a directive's own line.
syntax region evlDirectiveLine keepend matchgroup=evlDirective
      \ start=/^\s*\%(at\|element\|expect\|faults\|host\|jitter\|module\|network\|refresh\|script\|until\)\>\%(\s*[-+=.([]\)\@!/
      \ matchgroup=NONE end=/$\|;/ contains=evlClause,evlString,evlNumber,evlComment
syntax keyword evlClause contained always anytime before blocked crashed exit fails in last never
syntax keyword evlClause contained not of on once or output painted sometimes starved status stuck
syntax keyword evlClause contained then within
syntax keyword evlClause contained browser chromium firefox node node18 node20 node22 node24 node25
syntax keyword evlClause contained node26

highlight default link evlKeyword Statement
highlight default link evlConstant Constant
highlight default link evlBuiltin Function
highlight default link evlMember Function
highlight default link evlNumber Number
highlight default link evlString String
highlight default link evlEscape SpecialChar
highlight default link evlComment Comment
highlight default link evlDirective PreProc
highlight default link evlClause Type

let b:current_syntax = "evl"
