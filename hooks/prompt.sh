# Before each prompt: export the context in use and mention an unsaved edit, once.
# It uses only what bash and zsh have built in, so it starts no process.
_cm_prompt() {
  local code=$? folder=$PWD unsaved= saved context
  while [ -n "$folder" ] && [ ! -f "$folder/.cm/in-use" ]; do folder=${folder%/*}; done
  CM_CONTEXT=
  if [ -n "$folder" ] && [ ! -L "$folder/.cm/in-use" ]; then
    # The third line is the context's folder, where there is no link to it.
    { IFS= read -r CM_PROJECT; IFS= read -r CM_CONTEXT; IFS= read -r context || :; } <"$folder/.cm/in-use"
    context=${context:-$folder/.cm/context}
  fi
  if [ -n "$CM_CONTEXT" ] && [ -d "$context" ]; then
    export CM_PROJECT CM_CONTEXT
    saved=$context/origins.tsv
    [ -f "$saved" ] || saved=$folder/.cm/brief.md
    [ "$context/context.md" -nt "$saved" ] && unsaved=$folder/$CM_CONTEXT
  else
    unset CM_PROJECT CM_CONTEXT
  fi
  if [ -n "$unsaved" ] && [ "$unsaved" != "${_cm_reminded-}" ]; then
    echo 'cm: the context has unsaved edits; run `cm save`' >&2
  fi
  _cm_reminded=$unsaved
  return $code
}

if [ -n "${ZSH_VERSION-}" ]; then
  autoload -Uz add-zsh-hook && add-zsh-hook precmd _cm_prompt
else
  case ${PROMPT_COMMAND-} in
    *_cm_prompt*) ;;
    *) PROMPT_COMMAND="_cm_prompt${PROMPT_COMMAND:+;$PROMPT_COMMAND}" ;;
  esac
fi
