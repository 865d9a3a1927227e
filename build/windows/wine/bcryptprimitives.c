// Go gets its random bytes from this library of Windows, which Wine 8 lacks.
// Only build/emulate.sh uses it; no package has it.

#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
	return RtlGenRandom(data, (ULONG)size);
}
