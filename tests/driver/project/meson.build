project('project', 'c', default_options: ['warning_level=3', 'werror=true'])

assert(not meson.get_compiler('c').has_argument('-Wno-such-warning'))
executable('main', 'main.c', link_with: [static_library('archive', 'archive.c'), shared_library('shared', 'shared.c')])
