#!/bin/sh
# What scripts/install-packages asks of a stand-in for apt, which refuses any package named "clash".
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

mkdir bin scripts installed
cp "$tests/../scripts/install-packages" "$tests/../scripts/tools.sh" scripts/
cat >scripts/packages.txt <<END
some  needed  -  file installed/needed
some  first   -  optional installed/first
some  clash   -  optional installed/clash
some  last    -  optional installed/last
other clash   -  file installed/clash
END
printf '#!/bin/sh\necho 0\n' >bin/id
cat >bin/apt-get <<'END'
#!/bin/sh
case " $* " in
*" clash "*) exit 100 ;;
*" update "* | *" --simulate "*) exit 0 ;;
esac
while [ "$1" != --no-remove ]; do shift; done
shift
cd installed && touch "$@"
END
chmod +x bin/*
export PATH="$PWD/bin:$PATH" HEDDLE_PACKAGES=debian

succeeds scripts/install-packages some
said 'going without clash' 'installing with apt: needed first last$'
prints 'installed/first installed/last installed/needed' echo installed/*

succeeds scripts/install-packages some
did_not_say installing

is_refused scripts/install-packages other
said 'cannot install clash: .*would remove'
