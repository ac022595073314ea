/* Linux and macOS: files and folders. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "storage.h"

bool path_exists(const char *path) { return access(path, F_OK) == 0; }

Handle create_file(const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (file < 0) fail_os("create a file");
    return file;
}

Handle open_file(const char *path) {
    int file = open(path, O_RDONLY);
    if (file < 0) fail_os("open a file");
    return file;
}

void remove_file(const char *path) {
    if (unlink(path) != 0) fail_os("delete a file");
}

void rename_path(const char *from, const char *to) {
    if (rename(from, to) != 0) fail_os("rename a file");
}

void make_folder(const char *path) {
    if (mkdir(path, 0700) != 0) fail_os("make a folder");
}

void remove_folder(const char *path) {
    if (rmdir(path) != 0) fail_os("delete a folder");
}

static bool is_folder(DIR *parent, const struct dirent *entry) {
    if (entry->d_type != DT_UNKNOWN) return entry->d_type == DT_DIR;
    struct stat facts;
    if (fstatat(dirfd(parent), entry->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
        fail_os("list a folder");
    return S_ISDIR(facts.st_mode);
}

int list_folder(const char *path, Visit *visit, void *context) {
    DIR *folder = opendir(path);
    if (!folder) fail_os("list a folder");
    int count = 0;
    for (const struct dirent *entry; errno = 0, entry = readdir(folder);) {
        /* None of our names starts with a dot, but macOS's own "._" files on FAT drives do. */
        if (entry->d_name[0] == '.') continue;
        if (visit) visit(entry->d_name, is_folder(folder, entry), context);
        count++;
    }
    if (errno || closedir(folder) != 0) fail_os("list a folder");
    return count;
}

void settle_folder(void) {
    Handle folder = open_file(".");
    fsync((int)folder); /* some file systems refuse, and no figure depends on it */
    os_close(folder);
}

bool takes_requests_of(Handle file, size_t bytes) {
    void *buffer = map_memory(bytes);
    bool is_taken = pread((int)file, buffer, bytes, 0) >= 0;
    if (!is_taken && errno != EINVAL) fail_os("read");
    unmap_memory(buffer, bytes);
    return is_taken;
}

void transfer(Handle file, const Request *request) {
    for (size_t done = 0; done < request->bytes;) {
        char *data = request->data + done;
        size_t left = request->bytes - done;
        off_t offset = (off_t)(request->offset + done);
        ssize_t moved = request->is_write ? pwrite((int)file, data, left, offset)
                                          : pread((int)file, data, left, offset);
        if (moved == 0) fail("wrong-result", "a file ended early");
        if (moved > 0) done += (size_t)moved;
        else if (errno != EINTR) fail_os(request->is_write ? "write" : "read");
    }
}
