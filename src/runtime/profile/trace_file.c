#include "trace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../ranks.h"

#define CLOSING "\n]}\n"

// An event has up to three strings, and a byte of one can take six.
enum { WRITE_BYTES = 64 << 10, MOST_STRING_BYTES = 2000, MOST_EVENT_BYTES = 3 * 6 * MOST_STRING_BYTES + 2000 };

// Not stdio, whose buffer the child of a fork would write again.
static char buffer[WRITE_BYTES + MOST_EVENT_BYTES];
static size_t buffered;
static off_t written;
static int file = -1;
// The stem is absolute, because a child may open its file after a chdir.
static char stem[PATH_MAX], ending[sizeof TRACE_ENDING], path[PATH_MAX + 32];

const char *trace_file_path(void) { return path; }

static bool refuse(const char *name, struct problem *problem) {
    return fail(problem, HD_ERROR_INVALID, "HEDDLE_PROFILE: cannot write the trace to '%.1500s': %s", name,
                strerror(errno));
}

bool name_trace_file(const char *setting, size_t length, struct problem *problem) {
    char folder[PATH_MAX] = "", rank_part[32] = "";
    struct rank rank = read_rank();
    if (*setting != '/' && !getcwd(folder, sizeof folder)) return refuse(setting, problem);
    if (rank.count > 1) (void)snprintf(rank_part, sizeof rank_part, ".rank%d", rank.number);
    length -= strlen(TRACE_ENDING);
    memcpy(ending, setting + length, strlen(TRACE_ENDING));
    if (snprintf(stem, sizeof stem, "%s%s%.*s%s", folder, *folder ? "/" : "", (int)length, setting, rank_part) <
        (int)sizeof stem)
        return true;
    errno = ENAMETOOLONG;
    return refuse(setting, problem);
}

// O_NONBLOCK keeps a named pipe from holding up the start.
static bool open_path(bool with_process) {
    if (with_process) (void)snprintf(path, sizeof path, "%s.pid%d%s", stem, (int)getpid(), ending);
    else (void)snprintf(path, sizeof path, "%s%s", stem, ending);
    file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
    return file >= 0;
}

// A file system without locks leaves the name as it is.
bool open_trace_file(bool is_child, struct problem *problem) {
    if (open_path(is_child) && flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(file);
        open_path(true);
    }
    struct stat status;
    if (file >= 0 && fstat(file, &status) == 0 && !S_ISREG(status.st_mode))
        return fail(problem, HD_ERROR_INVALID,
                    "HEDDLE_PROFILE: cannot write the trace to '%.1500s': it is not a regular file", path);
    if (file < 0 || ftruncate(file, 0) != 0) return refuse(path, problem);
    put_json("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    return true;
}

void put_json(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffered += (size_t)vsnprintf(buffer + buffered, sizeof buffer - buffered, format, arguments);
    va_end(arguments);
}

// The bytes of the character that starts there, or 0 if it is cut short, too long, a surrogate or past U+10FFFF.
static size_t character_bytes(const unsigned char *text) {
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (*text < 0x80) return 1;
    if (*text < 0xc0 || *text >= 0xf8) return 0;
    size_t bytes = *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    uint32_t code = *text & 0x7fu >> bytes;
    for (size_t k = 1; k < bytes; k++) {
        if ((text[k] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[k] & 0x3f);
    }
    return code >= least[bytes] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? bytes : 0;
}

void put_json_string(const char *text) {
    const unsigned char *start = (const unsigned char *)text, *next = start;
    buffer[buffered++] = '"';
    while (*next && next - start < MOST_STRING_BYTES) {
        size_t bytes = character_bytes(next);
        if (!bytes || *next < ' ') {
            put_json("\\u%04x", bytes ? *next : 0xfffdu);
            next++;
            continue;
        }
        if (*next == '"' || *next == '\\') buffer[buffered++] = '\\';
        while (bytes--) buffer[buffered++] = (char)*next++;
    }
    buffer[buffered++] = '"';
}

static bool write_at(const char *text, size_t bytes, off_t offset) {
    for (size_t done = 0; done < bytes;) {
        ssize_t part = pwrite(file, text + done, bytes - done, offset + (off_t)done);
        if (part > 0) done += (size_t)part;
        else if (!part || errno != EINTR) return false;
    }
    return true;
}

// Each write covers the closing brackets of the one before. If it fails, they are put back.
bool write_events(bool now, struct problem *problem) {
    if (!now && buffered < WRITE_BYTES) return true;
    int users_errno = errno;
    size_t bytes = buffered;
    put_json(CLOSING);
    bool is_written = write_at(buffer, buffered, written) || refuse(path, problem);
    if (is_written) written += (off_t)bytes;
    else if (written && ftruncate(file, written) == 0) write_at(CLOSING, strlen(CLOSING), written);
    buffered = 0;
    errno = users_errno;
    return is_written;
}

void close_trace_file(void) {
    if (file >= 0) close(file);
    file = -1;
    written = 0;
    buffered = 0;
}
