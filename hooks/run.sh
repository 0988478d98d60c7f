#!/bin/sh
# Runs one of cm-guard's hook jobs: run JOB [ARGUMENT]...  `cm init` wrote it.
cm_python=@PYTHON@
cm_library=@LIBRARY@
cm_store=@STORE@
cm_version=@VERSION@

@INCLUDE input.sh@

cm_run() {
  [ -x "$cm_python" ] && [ -f "$cm_library/cm_guard/hook.py" ] || return 1
  # A git client that was not started from a shell lacks the shell's CM_HOME.
  # Python is isolated, so that nothing in the project is imported, and without `site`, which is slow.
  CM_HOME=${CM_HOME:-$cm_store} CM_SCRIPTS=$cm_version "$cm_python" -I -S -c 'import gc, sys
gc.disable()
sys.path.append(sys.argv.pop(1))
from cm_guard.hook import main
main()' "$cm_library" "$@" && return
  case $? in 3 | 130) exit 1 ;; esac
  return 1
}

@INCLUDE lost.sh@

if [ -z "${CM_GUARD_RUNNING-}" ] && [ "$1 ${2-}" != "post-rewrite amend" ]; then
  case $1 in *pre-push) cm_keep_input ;; esac
  cm_run "$@" || cm_lost "$@"
  cm_rewind
fi
