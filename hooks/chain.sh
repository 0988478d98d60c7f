# What each of cm-guard's hooks does: JOB EVENT [ARGUMENT]...  `cm init` wrote it.
cm_job=$1 cm_event=$2 cm_status=0
# On Windows, pre-commit puts a backslash before a hook's name.
cm_hooks=${0%[/\\]*}
cm_aside=$cm_hooks/../hooks.before-cm cm_runner=$cm_hooks/../cm/run
shift 2

@INCLUDE input.sh@

# A link to this hook is a hook of another name, and so is the earlier hook when called through it.
if [ -L "$0" ]; then
  cm_name=${0##*/}
  if [ -e "$cm_aside/$cm_event" ]; then
    if [ ! -e "$cm_aside/$cm_name" ] || [ "$cm_aside/$cm_name" -ef "$0" ]; then
      ln -sf "$cm_event" "$cm_aside/$cm_name"
    fi
  fi
  case " "@EVENTS@" " in
    *" $cm_name "*) cm_job=${cm_job%"$cm_event"}$cm_name ;;
    *) cm_job= ;;
  esac
  cm_event=$cm_name
fi

# The hook that was here first keeps its name, arguments, input and exit code.
if [ -x "$cm_aside/$cm_event" ]; then
  # It finds its helpers beside itself, those that were added later too.
  for cm_file in "$cm_hooks"/*; do
    cm_name=${cm_file##*/}
    case " "@EVENTS@" cm-guard.sh " in *" ${cm_name%.legacy} "*) continue ;; esac
    case $cm_name in *.sample) continue ;; esac
    [ -e "$cm_aside/$cm_name" ] || ln -sf "../hooks/$cm_name" "$cm_aside/$cm_name" 2>/dev/null
    # Where no link can be made, as in Git Bash, it gets a copy that is kept up to date.
    [ -L "$cm_aside/$cm_name" ] || cp -Rpu "$cm_file" "$cm_aside" 2>/dev/null ||
      cp -Rp "$cm_file" "$cm_aside" 2>/dev/null # The cp of macOS has no -u.
  done
  case $cm_event in pre-push | post-rewrite) cm_keep_input ;; esac
  "$cm_aside/$cm_event" "$@" || cm_status=$?
  cm_rewind
elif [ "$cm_event" = pre-push ] && [ -d "$cm_hooks/../lfs/objects" ] && command -v git-lfs >/dev/null; then
  # Git LFS adds its hook when first used, and can't where there is one already.
  cm_keep_input
  git lfs pre-push "$@" || cm_status=$?
  cm_rewind
fi
case $cm_event in pre-*) [ "$cm_status" = 0 ] || return "$cm_status" ;; esac

if [ -n "$cm_job" ] && [ -r "$cm_runner" ]; then
  set -- "$cm_job" "$@"
  . "$cm_runner"
fi
return "$cm_status"
