// What Go needs of Windows and Wine 8 lacks. Every Go program loads this library as it starts.
// Only build/emulate.sh uses it; no package has it.

#include <windows.h>

#include <ntsecapi.h>

// ProcessPrng is where Go gets random bytes.
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
	return RtlGenRandom(data, (ULONG)size);
}

static const LONG not_implemented = 0xC0000002, invalid_info_class = 0xC0000003;

static LONG (WINAPI *wine_set_information)(HANDLE, void *, void *, ULONG, int);

// set_information refuses a newer way to delete a file as older Windows does.
// After that answer, but not after Wine's, os.RemoveAll tries the older way.
static LONG WINAPI set_information(HANDLE file, void *result, void *information, ULONG size, int kind) {
	LONG status = wine_set_information(file, result, information, size, kind);
	return status == not_implemented ? invalid_info_class : status;
}

// DllMain puts set_information in this process's table of ntdll's functions. The table holds
// offsets of 32 bits, so this library must be linked to load a little above ntdll.
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved) {
	if (reason != DLL_PROCESS_ATTACH) return TRUE;

	char *ntdll = (char *)GetModuleHandleA("ntdll.dll");
	IMAGE_NT_HEADERS *headers = (void *)(ntdll + ((IMAGE_DOS_HEADER *)ntdll)->e_lfanew);
	IMAGE_DATA_DIRECTORY place = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT];
	IMAGE_EXPORT_DIRECTORY *exports = (void *)(ntdll + place.VirtualAddress);
	DWORD *offsets = (void *)(ntdll + exports->AddressOfFunctions);
	wine_set_information = (void *)GetProcAddress((HMODULE)ntdll, "NtSetInformationFile");

	for (DWORD i = 0; i < exports->NumberOfFunctions; i++) {
		if (ntdll + offsets[i] != (char *)wine_set_information) continue;

		DWORD protection;
		VirtualProtect(&offsets[i], sizeof(DWORD), PAGE_READWRITE, &protection);
		offsets[i] = (DWORD)((char *)set_information - ntdll);
		VirtualProtect(&offsets[i], sizeof(DWORD), protection, &protection);
	}
	return TRUE;
}
