/* linehand.exe, and with -DWINDOWED linehandw.exe: starts the Python that is installed beside it. */
#include <windows.h>
#include <shlwapi.h>
#include <strsafe.h>

#define LONGEST 32767

#ifdef WINDOWED
/* A hidden console, which the engine and its workers inherit, so that none of them flashes one of its own. */
#define CREATION CREATE_NO_WINDOW
#else
#define CREATION 0
#endif

/* Ctrl+C reaches Python too. This process stays to pass on its exit status. */
static BOOL WINAPI leave_to_python(DWORD event) { return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT; }

static int fail(void) {
#ifdef WINDOWED
    MessageBoxW(NULL, L"Linehand cannot start. Install it again.\nLinehand 无法启动，请重新安装。", L"Linehand", MB_ICONERROR);
#else
    static const char text[] = "Linehand cannot start. Install it again.\r\n";
    DWORD written;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), text, sizeof text - 1, &written, NULL);
#endif
    return 1;
}

int wmain(void) {
    static wchar_t python[LONGEST], command[LONGEST];
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    DWORD status = 1;

    if (!GetModuleFileNameW(NULL, python, LONGEST)) return fail();
    *PathFindFileNameW(python) = 0;
    if (FAILED(StringCchCatW(python, LONGEST, L"python\\python.exe")) ||
        FAILED(StringCchPrintfW(command, LONGEST, L"\"%ls\" -I -X utf8 -m linehand_start %ls", python,
                                PathGetArgsW(GetCommandLineW()))))
        return fail();
#ifndef WINDOWED
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
    startup.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
    startup.hStdError = GetStdHandle(STD_ERROR_HANDLE);
#endif
    SetConsoleCtrlHandler(leave_to_python, TRUE);
    if (!CreateProcessW(python, command, NULL, NULL, TRUE, CREATION, NULL, NULL, &startup, &child)) return fail();
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    return (int)status;
}
