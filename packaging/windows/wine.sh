#!/usr/bin/env bash
# Builds the Windows installer on Debian, under Wine, and tries it there. With "try", it tries the last one built.
# shellcheck source=packaging/chroot.sh
. "$(dirname "$0")/../chroot.sh"
need micromamba "it, for a Windows Python"

# Wine 8, in bookworm, cannot import pydantic.
debian wine trixie
[ -e "$JAIL/usr/bin/makensis" ] || apt_inside install wine wine64 nsis fonts-dejavu-core
screen
windows() { inside env WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' WINEPREFIX="$PREFIX" "$@"; }

build() {
  local PREFIX=/root/builder python=$JAIL/python
  if [ ! -e "$python/python.exe" ]; then
    micromamba create -q -y --platform win-64 -p "$python" -c conda-forge python=3.11 >/dev/null
    rm -rf "${python:?}/lib" # Wine would take it for Lib
  fi
  # pip reads markers for the system that it runs on, so they are settled here.
  # Wine 10 lacks a function of the C runtime that the pinned NumPy calls.
  cat "$ROOT"/packaging/requirements{,-build}.txt | grep -vE "^-r|darwin|>= '3.14'" | sed 's/;.*//; s/^numpy==.*/numpy==2.2.1/' >"$WORK/pins.txt"
  rm -rf "$python/Lib/site-packages" "$JAIL/source"
  python3 -m pip install -q --no-deps --no-compile --platform win_amd64 --python-version 3.11 --only-binary :all: \
    --target "$python/Lib/site-packages" -r "$WORK/pins.txt"
  mkdir -p "$JAIL/source/dist"
  cp -r "$ROOT"/{desktop,resources,packaging} "$JAIL/source"
  windows WINEPATH='Z:\python;Z:\python\Library\bin' wine /python/python.exe /source/packaging/build.py --no-installer </dev/null 2>&1 | cat
  inside makensis -V2 -DAMD64 /source/packaging/windows/installer.nsi
  cp "$JAIL"/source/dist/*-setup.exe "$ROOT/dist/"
}
[ "${1:-}" = try ] || build

# A Windows with nothing on it.
PREFIX=/root/gm
rm -rf "${JAIL:?}$PREFIX"
windows wine wineboot --init >/dev/null 2>&1
user=$JAIL$PREFIX/drive_c/users/root
app=$user/AppData/Local/Programs/Gritkeeper
mkdir -p "$user/AppData/Local/Microsoft/WindowsApps"
cp "$ROOT"/dist/*-setup.exe "$JAIL/root/setup.exe"
in_shell() { windows WINEPATH='C:\users\root\AppData\Local\Microsoft\WindowsApps' wine cmd /c "$@" </dev/null 2>&1 | cat; }

windows wine /root/setup.exe &
soon "the installer opens" in_front "Gritkeeper Setup"
sleep 2
shot windows-setup
xdotool key Return
soon "it installs" test -e "$user/AppData/Local/Microsoft/WindowsApps/gritkeeper.cmd"
xdotool sleep 5 key Return
soon "and starts the demo" in_front "(demo)"
soon "the Start menu has it" test -n "$(find "$user" -name Gritkeeper.lnk)"
sleep 3
shot windows-demo
drag_nine windows-drag

in_shell gritkeeper --self-test
printf 'Name,HITS\nOgre,9\n' >"$JAIL$PREFIX/drive_c/foes.csv"
in_shell gritkeeper import 'C:\foes.csv' --campaign 'C:\My own.gritkeeper' --ruleset grit
in_shell gritkeeper print --campaign 'C:\users\root\AppData\Local\Gritkeeper\Demo.gritkeeper' --layout sheet --pdf 'C:\sheet.pdf'
soon "the drag is in the command line's PDF" pdf_has "$JAIL$PREFIX/drive_c/sheet.pdf" "HITS 29/40"
# Windows reads a user's file types along with the machine's. Wine reads only the machine's.
for key in .gritkeeper Gritkeeper.Campaign; do
  windows wine reg copy "HKCU\\Software\\Classes\\$key" "HKLM\\Software\\Classes\\$key" /s /f >/dev/null
done
windows wine start 'C:\My own.gritkeeper'
soon "a campaign opens by its file type" in_front "My own"
soon "in the same window" test "$(xdotool search --onlyvisible --name Gritkeeper | wc -l)" = 1
soon "an upgrade waits for it to close" no windows wine /root/setup.exe /S
xdotool key ctrl+q
windows wineserver --wait

kept() { find "$JAIL$PREFIX/drive_c" -type f \( -name '*.gritkeeper' -o -name settings.ini \) -exec sha256sum {} +; }
before=$(kept)
windows wine /root/setup.exe /S
windows wine "${app#"$JAIL"}/uninstall.exe" /S
windows wineserver --wait
soon "upgrading and uninstalling leave campaigns and settings alone" test "$before" = "$(kept)"
soon "the program is gone" test ! -e "$app"
soon "and its Start menu entry" test -z "$(find "$user" -name Gritkeeper.lnk)"
soon "and its file type" no windows wine reg query 'HKCU\Software\Classes\.gritkeeper'
