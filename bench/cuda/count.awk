# Reads what ptxas -v says of one kernel, then its listing from nvdisasm. Prints its registers, its bytes of spills, its
# instructions, and of its hottest loop the instructions and the bytes that a thread loads from global memory. That is
# taken to be the innermost loop that loads and computes most. Of two that tie, the longer is a fallback for the shorter.
function loaded_bytes(name) {
    if (name !~ /^LDG?(\.|$)/) return 0
    return name ~ /\.[US]8/ ? 1 : name ~ /\.[US]16/ ? 2 : name ~ /\.64/ ? 8 : name ~ /\.128/ ? 16 : 4
}

match($0, /Used [0-9]+ registers/) { registers = substr($0, RSTART + 5) + 0 }
match($0, /[0-9]+ bytes spill stores/) { spilled += substr($0, RSTART) }

/^\.L_x_[0-9]+:/ { place[substr($1, 1, length($1) - 1)] = count + 0 }

$1 ~ /^\/\*[0-9a-f]+\*\/$/ {
    is_guarded = $2 ~ /^@/
    operation = is_guarded ? $3 : $2
    target = operation ~ /^BRA/ && match($0, /\.L_x_[0-9]+/) ? substr($0, RSTART, RLENGTH) : ""
    goes_back = target in place
    # A kernel is padded with a branch to itself and NOPs.
    if (operation ~ /^NOP/ || goes_back && place[target] == count) next

    count++
    bytes[count] = bytes[count - 1] + loaded_bytes(operation)
    work[count] = work[count - 1] + loaded_bytes(operation) + (operation ~ /^[FD](ADD|MUL|FMA)/)
    # A slow path lies after the kernel's end, and its branch back is no loop.
    if (!is_guarded && operation ~ /^(EXIT|RET)/) earliest_start = count
    if (!goes_back || place[target] < earliest_start) next

    start = place[target]
    earliest_start = count
    loop_work = work[count] - work[start]
    if (loop_work > most_work || loop_work == most_work && count - start < loop) {
        most_work = loop_work
        loop = count - start
        loop_bytes = bytes[count] - bytes[start]
    }
}

END { printf "%9d %7d %6d %6s %6s", registers, spilled, count, loop ? loop : "-", loop ? loop_bytes : "-" }
