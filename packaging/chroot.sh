# What the two trial scripts share: a bare Debian, a virtual screen, and a way to check. Source it; it needs root.

set -euo pipefail
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
WORK=${GRITKEEPER_WORK:-/var/tmp/gritkeeper-trials}
SHOTS=$ROOT/dist/trials

fail() { echo "$*" >&2; exit 1; }
need() { command -v "$1" >/dev/null || fail "$1 is missing: install $2."; }

[ "$(id -u)" = 0 ] || fail "This makes a chroot, so run it as root."
need debootstrap "the package debootstrap"
need Xvfb "the package xvfb"
need xdotool "the package xdotool"
need openbox "the package openbox"
need scrot "the package scrot"
need pdftotext "the package poppler-utils"
# With mounts and processes of its own, so that none outlives it.
[ -n "${IS_APART:-}" ] || IS_APART=1 exec unshare --mount --pid --fork --kill-child --mount-proc bash "$0" "$@"
mkdir -p "$WORK" "$SHOTS"

# debian NAME SUITE: makes it once, and sets JAIL.
debian() {
  JAIL=$WORK/$1
  if [ ! -e "$JAIL/.made" ]; then
    rm -rf --one-file-system "$JAIL"
    # shellcheck disable=SC2016 # apt expands it
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    debootstrap --variant=minbase "$2" "$JAIL" "$mirror" >/dev/null
    touch "$JAIL/.made"
  fi
  cp -L /etc/resolv.conf /etc/hosts "$JAIL/etc/"
  mount -t proc proc "$JAIL/proc"
  mount --rbind /dev "$JAIL/dev"
}

inside() { env -i PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 DISPLAY="${DISPLAY:-}" "$(command -v chroot)" "$JAIL" "$@"; }
apt_inside() { inside env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends "$@" >/dev/null; }

screen() {
  exec 3< <(Xvfb -displayfd 1 -screen 0 1280x800x24 -nolisten tcp -noreset 2>/dev/null)
  read -r number <&3
  export DISPLAY=:$number
  openbox >/dev/null 2>&1 &
  soon "a window manager runs" xdotool get_num_desktops
}

# soon WHAT COMMAND...: it must come to hold within two minutes.
soon() {
  for _ in $(seq 240); do
    if "${@:2}" >/dev/null 2>&1; then echo "ok   $1"; return; fi
    sleep 0.5
  done
  shot failed
  fail "FAIL $1"
}

in_front() { xdotool getactivewindow getwindowname | grep -F "$1"; }
shot() { scrot --overwrite "$SHOTS/$1.png"; }
no() { ! "$@"; }

# The demo's chip of 9, onto the Hive Queen, in a window that fills the screen.
drag_nine() {
  xdotool mousemove 356 740 sleep 0.3 mousedown 1 sleep 0.3
  for y in 700 620 540 460 380 330 324; do xdotool mousemove 420 "$y" sleep 0.15; done
  sleep 0.5
  shot "$1"
  xdotool mouseup 1 sleep 1
}

# save_sheet PATH: by keys, from the Fight screen.
save_sheet() {
  xdotool key ctrl+p
  soon "the preview opens" in_front Print
  xdotool sleep 1 key e sleep 1 key ctrl+s
  soon "it asks for a name" in_front "Save as PDF"
  xdotool sleep 1 key ctrl+a type "$1"
  xdotool key Return sleep 2
  soon "the preview is back" in_front Print
  xdotool key Escape sleep 1
}

pdf_has() { pdftotext -raw "$1" - | grep -F "$2"; }
