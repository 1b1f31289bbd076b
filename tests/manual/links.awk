# Reads a list of all files and then the pages, each by a path that starts with "./", and prints what is wrong with the links.
function normalised(path) {
    while (sub(/\/([^\/.][^\/]*\/\.)?\.\//, "/", path)) continue
    sub(/\/$/, "", path)
    return path
}

FNR == NR {
    files[$0]
    next
}

FNR == 1 { pages[FILENAME] }
/^```/ { is_open = !is_open }
is_open { next }

# As GitHub names them.
/^#+ / {
    anchor = tolower($0)
    sub(/^#+ /, "", anchor)
    gsub(/[^a-z0-9_ -]/, "", anchor)
    gsub(/ /, "-", anchor)
    headings[FILENAME "#" anchor]
}

{
    folder = FILENAME
    sub(/[^\/]*$/, "", folder)
    gsub(/`[^`]*`/, "")
    for (rest = $0; match(rest, /\]\([^):]+\)/); rest = substr(rest, RSTART + RLENGTH)) {
        link = substr(rest, RSTART + 2, RLENGTH - 3)
        target = link ~ /^#/ ? FILENAME link : "." normalised(substr(folder, 2) link)
        places[target] = FILENAME ":" FNR ": " link
        sub(/#.*/, "", target)
        if (target != FILENAME) linked[target]
    }
}

END {
    for (target in places) {
        file = target
        sub(/#.*/, "", file)
        if (!(file in files)) print places[target] ": no such file"
        else if (file != target && !(target in headings)) print places[target] ": no such heading"
    }
    for (page in pages) if (page ~ /^\.\/docs\// && !(page in linked)) print page ": no page links to it"
}
