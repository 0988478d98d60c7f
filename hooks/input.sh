# A hook's input can be read only once, and others in the same hook need it too.
cm_keep_input() { cm_input=$(cat); cm_rewind; }
cm_rewind() {
  [ -z "${cm_input-}" ] || exec <<END
$cm_input
END
}
