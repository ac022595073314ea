/* The core tests' own calls on Windows: the nearest native thing to each of Unix's. */
#include <stdio.h>
#include <wchar.h>

#include "core.h"
#include "win32.h"

static HANDLE event, nothing;
static wchar_t interpreter[MAX_PATH + 16];

void native_open_calls(void) {
    if (!(event = CreateEventW(NULL, TRUE, FALSE, NULL))) fail_os("make an event");
}

/* GetCurrentProcessId() and its like never enter the kernel. Each of these five does. */
void native_make_calls(uint64_t count) {
    HANDLE self = GetCurrentProcess(), twin;
    for (uint64_t i = 0; i < count; i++) {
        if (!DuplicateHandle(self, event, self, &twin, 0, FALSE, DUPLICATE_SAME_ACCESS) ||
            !CloseHandle(twin))
            fail_os("duplicate a handle");
        if (!SetEvent(event) || WaitForSingleObject(event, 0) != WAIT_OBJECT_0 || !ResetEvent(event))
            fail_os("signal an event");
    }
}

/* Detached, or the time would include joining a console. */
void native_create_process(void) {
    if (!win32_ends_well(win32_start(NULL, EXIT_HELPER.name, NULL, NULL, NULL, DETACHED_PROCESS)))
        fail("crashed", "a new process ended badly");
}

/* %1 is the stem and %2 the job's number. `find` fails unless it finds its word, which checks
 * each step at no cost in processes. */
#define CHECK "if errorlevel 1 exit 1\n"
static const char JOB[] =
    "@echo off\n"
    "find \"e\" <%1.txt >%1-%2.all\n" CHECK
    "find \"one\" <%1-%2.all >%1-%2.other\n" CHECK
    "find \"the\" <%1-%2.all >%1-%2.found\n" CHECK
    "type %1-%2.found | find \"harbour\" >%1-%2.some\n" CHECK
    "del %1-%2.all %1-%2.other %1-%2.found %1-%2.some\n"
    "if exist %1-%2.all exit 1\n"
    "exit 0\n";

void native_write_scripts(const char *stem) {
    write_text_file(stem, ".cmd", JOB);
    UINT length = GetSystemDirectoryW(interpreter, MAX_PATH);
    if (!length || length >= MAX_PATH || !SetEnvironmentVariableW(L"PATH", interpreter) ||
        !SetEnvironmentVariableW(L"PATHEXT", L".EXE"))
        fail_os("find the system's tools");
    wcscat(interpreter, L"\\cmd.exe");
    if (!SetEnvironmentVariableW(L"COMSPEC", interpreter)) fail_os("find the system's tools");
    nothing = CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                          OPEN_EXISTING, 0, NULL);
    if (nothing == INVALID_HANDLE_VALUE) fail_os("open NUL");
}

/* cmd.exe cannot wait for jobs in the background, so we start them. /d skips the user's AutoRun. */
void native_run_scripts(const char *stem, int jobs) {
    HANDLE started[MAX_JOBS], errors = GetStdHandle(STD_ERROR_HANDLE);
    for (int job = 0; job < jobs; job++) {
        char arguments[96];
        snprintf(arguments, sizeof arguments, "/d /c .\\%s.cmd %s %d", stem, stem, job);
        started[job] = win32_start(interpreter, arguments, nothing, errors, errors, 0);
    }
    for (int job = 0; job < jobs; job++)
        if (!win32_ends_well(started[job]))
            fail("script-failed", "the script did not finish its work");
}
