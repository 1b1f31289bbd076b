# Turns what llvm-dwarfdump prints into a line for each struct, field, enumerator and function.
# Only types whose name or file matches `wanted` count.
function quoted() { return substr($0, index($0, "\"") + 1, length($0) - index($0, "\"") - 2) }

function number(text, digits, value) {
    if (text !~ /^0x/) return text
    for (digits = substr(text, 3); digits != ""; digits = substr(digits, 2))
        value = value * 16 + index("0123456789abcdef", substr(digits, 1, 1)) - 1
    return value
}

function finish() {
    if (tag ~ /^(structure|union|enumeration)_type$/) {
        owner = name
        counts = name ~ wanted || file ~ wanted
        if (counts && tag != "enumeration_type" && bytes != "") print owner ": " bytes " bytes"
    }
    if (counts && tag == "member") print owner "." name ": " type " at " offset
    if (counts && tag == "enumerator") print name " = " value
    if (tag == "variable" && sub(/^frozen_/, "", name)) print name ": " type
    if (tag == "typedef" && type ~ /\(/ && name ~ /^hd_/) print name ": " type
    tag = name = file = type = bytes = offset = value = ""
}

$2 ~ /^DW_TAG_/ { finish(); tag = substr($2, 8) }
$1 == "DW_AT_name" { name = quoted() }
$1 == "DW_AT_decl_file" { file = quoted() }
$1 == "DW_AT_type" { type = quoted() }
$1 == "DW_AT_byte_size" { bytes = number(substr($2, 2, length($2) - 2)) }
$1 == "DW_AT_data_member_location" { offset = number(substr($2, 2, length($2) - 2)) }
$1 == "DW_AT_const_value" { value = substr($2, 2, length($2) - 2) }
END { finish() }
