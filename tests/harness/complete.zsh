# usage: zsh -f complete.zsh LINE
#
# Prints the completions that zsh offers for LINE. They exist only inside the line editor, so this
# types into a shell on a pseudo-terminal, where compadd is wrapped to note what it is given.
zmodload zsh/zpty
cat >$HOME/.zshrc <<'END'
fpath=($COMPLETIONS $fpath)
autoload -U compinit && compinit -u
compadd() {
  local -a found
  (( ${@[(I)-[ADO]]} )) || builtin compadd -O found "$@"
  (( $#found )) && print -l -- $found >>$HOME/offers
  builtin compadd "$@"
}
offer() { zle complete-word; exit }
zle -N offer && bindkey '^I' offer
PS1='ready>'
END
: >$HOME/offers
zpty shell TERM=vt100 ZDOTDIR=${(q)HOME} zsh -di
zpty -r shell screen '*ready>*'
zpty -wn shell $1$'\t'
zpty -r shell >/dev/null
cat $HOME/offers
