#!/bin/sh
# Dependency files name the real output, the source and its headers.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

cp "$programs/sum.c" .
mkdir objects

is_silent hdcc -MD -c sum.c -o objects/renamed.o
succeeds cat objects/renamed.d
said '^objects/renamed\.o:' 'sum\.c' 'stdio\.h' 'heddle\.h'

is_silent hdcc -MMD -MP -MF chosen.d -MT goal -c sum.c
succeeds cat chosen.d
said '^goal:.* sum\.c'
did_not_say 'stdio\.h'

succeeds hdcc -MM sum.c
said '^sum\.o:.* sum\.c'
folder_holds sum.c objects/renamed.o objects/renamed.d sum.o chosen.d
