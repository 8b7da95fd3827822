#!/usr/bin/env bash
# Tries the .deb and the .tar.gz from dist/ in a bare Debian, as a GM would. Its argument is the suite.
# shellcheck source=packaging/chroot.sh
. "$(dirname "$0")/../chroot.sh"

suite=${1:-bookworm}
compgen -G "$ROOT/dist/*.deb" >/dev/null || fail "There is no .deb: run python3 packaging/dev.py build."
rm -rf --one-file-system "$WORK/bare-$suite"
debian "bare-$suite" "$suite"
screen
cp "$ROOT"/dist/*.deb "$JAIL/tmp/gritkeeper.deb"
apt_inside install /tmp/gritkeeper.deb
soon "it installs, with no Python" no inside sh -c 'command -v python3'
inside gritkeeper --self-test

inside gritkeeper &
soon "the first start shows the demo" in_front "(demo)"
xdotool key ctrl+q
wait $!
campaign="/root/My campaign.gritkeeper"
cp "$JAIL/root/.local/share/Gritkeeper/Demo.gritkeeper" "$JAIL$campaign"
rm -r "$JAIL/root/.local/share/Gritkeeper" "$JAIL/root/.config/Gritkeeper"

apt_inside install libglib2.0-bin # for gio, which opens a file as a file manager does
inside gio open "$campaign"
soon "a campaign opens by its file type" in_front "Derelict Nine"
sleep 2
drag_nine "linux-$suite"
save_sheet /root/sheet.pdf
soon "the drag is in the PDF" pdf_has "$JAIL/root/sheet.pdf" "HITS 29/40"

printf 'Name,HITS\nOgre,9\n' >"$JAIL/root/foes.csv"
inside gritkeeper import /root/foes.csv --campaign /root/Other.gritkeeper --ruleset grit
inside gio open /root/Other.gritkeeper
soon "a second opens" in_front Other
soon "in the same window" test "$(xdotool search --onlyvisible --name Gritkeeper | wc -l)" = 1
xdotool key ctrl+q
soon "it quits" no xdotool search --onlyvisible --name Gritkeeper

kept() { (cd "$JAIL/root" && find . -type f \( -name '*.gritkeeper' -o -name settings.ini \) -exec sha256sum {} +); }
before=$(kept)
apt_inside reinstall /tmp/gritkeeper.deb
inside dpkg --purge gritkeeper >/dev/null
soon "reinstalling and removing leave campaigns and settings alone" test "$before" = "$(kept)"
soon "and nothing else" test ! -e "$JAIL/opt/gritkeeper" -a -z "$(find "$JAIL"/{usr,etc,var} -iname '*gritkeeper*')"

tar -xzf "$ROOT"/dist/*.tar.gz -C "$JAIL/tmp"
inside /tmp/gritkeeper/gritkeeper --self-test | tail -n 1
