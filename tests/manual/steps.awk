# Turns a page into numbered files in the working folder, in the order that a reader would act on them:
#   N.program  a `c` block that has a main function
#   N.change   the program after a `diff` block, whose - lines are followed by the + lines that replace them
#   N.command  a line of a `console` block that starts with "$ ", and in N.output the lines after it
# Blocks before the page's first program are left out.
function step(kind, text) {
    name = sprintf("%03d", ++steps)
    printf "%s", text >(name "." kind)
}

function replace(    at) {
    at = index(program, removed)
    if (removed == "" || !at) {
        printf "%s:%d: the program does not have the lines that this removes\n", FILENAME, FNR
        exit 1
    }
    program = substr(program, 1, at - 1) added substr(program, at + length(removed))
    step("change", program)
}

/^```/ && !is_open {
    is_open = 1
    language = substr($0, 4)
    block = removed = added = ""
    next
}

/^```/ {
    if (language == "c" && block ~ /int main *\(/) step("program", program = block)
    if (language == "diff" && program) replace()
    is_open = 0
    language = ""
    next
}

language == "c" { block = block $0 "\n" }
language == "diff" && /^-/ { removed = removed substr($0, 2) "\n" }
language == "diff" && /^\+/ { added = added substr($0, 2) "\n" }

language == "console" && program {
    if (/^\$ /) {
        step("command", substr($0, 3))
        printf "" >(name ".output")
    } else print >(name ".output")
}
