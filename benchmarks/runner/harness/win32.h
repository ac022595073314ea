/* What the Windows parts of the harness and the tests share. */
#ifndef PATCHTOLL_WIN32_H
#define PATCHTOLL_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "os.h"

/* Starts `program`, or this binary for NULL. Of the three standard handles it inherits those that
 * are not NULL. `arguments` are ASCII and quoted already. Returns the process's handle. */
HANDLE win32_start(const wchar_t *program, const char *arguments, HANDLE input, HANDLE output,
                   HANDLE errors, DWORD flags);
/* Waits for a process, closes its handle, and says whether its status was 0. */
bool win32_ends_well(HANDLE process);
/* Without this a process is slowed whenever the window that it descends from is hidden. */
void win32_ask_for_full_speed(HANDLE process);
/* Windows hands on neither full speed nor protections, so each new process asks again. */
void win32_match_parent(void);

#endif
