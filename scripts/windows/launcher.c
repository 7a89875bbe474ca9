/* Runs mlviz_launcher on the folder's own Python, inside this process, so that the taskbar shows
   and pins mlviz. Built twice: mlviz.exe has no console, and bin\mlviz.exe (CONSOLE) has one. */
#define Py_NO_ENABLE_SHARED
#include <Python.h>
#include <windows.h>

#ifdef CONSOLE
#define DEPTH 2
#else
#define DEPTH 1
#endif
#define LONGEST 32768
#define PYTHON(name) ((__typeof__(&name))GetProcAddress(library, #name))

static wchar_t home[LONGEST], path[LONGEST];

static const wchar_t *in_home(const wchar_t *name) {
    return wcscat(wcscpy(path, home), name);
}

static int give_up(void) {
    const char *why = "Its python folder is missing or damaged. "
                      "Extract the whole zip, or run the setup program again.";
#ifdef CONSOLE
    fprintf(stderr, "mlviz cannot start. %s\n", why);
#else
    MessageBoxA(NULL, why, "mlviz cannot start", MB_ICONERROR);
#endif
    return 1;
}

int wmain(int count, wchar_t **arguments) {
    if (!GetModuleFileNameW(NULL, home, LONGEST - 64)) return give_up();
    for (int level = 0; level < DEPTH; level++) {
        wchar_t *last = wcsrchr(home, L'\\');
        if (!last) return give_up();
        *last = 0;
    }
    wcscat(home, L"\\python");
    AddDllDirectory(home); /* extension modules find Visual C++'s libraries there */
    HMODULE library = LoadLibraryExW(in_home(L"\\python311.dll"), NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    if (!library) return give_up();

    PyConfig config;
    PYTHON(PyConfig_InitPythonConfig)(&config);
    config.isolated = 1; /* from any other Python on the machine */
    config.parse_argv = 0;
    config.write_bytecode = 0;
    PYTHON(PyConfig_SetString)(&config, &config.home, home);
    /* The user's own code runs in a child process, which is started from sys.executable. */
    PYTHON(PyConfig_SetString)(&config, &config.executable, in_home(L"\\python.exe"));
    PYTHON(PyConfig_SetString)(&config, &config.run_module, L"mlviz_launcher");
    PYTHON(PyConfig_SetArgv)(&config, count, arguments);
    if (PYTHON(PyStatus_Exception)(PYTHON(Py_InitializeFromConfig)(&config))) return give_up();
    return PYTHON(Py_RunMain)();
}
