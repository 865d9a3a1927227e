; Installs Skep for the current user, with no elevation. "make installer" puts the files
; beside this script, and defines VERSION and NUMBERS.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Skep"

Name "Skep"
OutFile "skep-setup.exe"
InstallDir "$LOCALAPPDATA\Programs\Skep"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" "InstallLocation"

VIProductVersion "${NUMBERS}.0"
VIAddVersionKey "ProductName" "Skep"
VIAddVersionKey "ProductVersion" "${VERSION}"
VIAddVersionKey "FileVersion" "${VERSION}"
VIAddVersionKey "FileDescription" "Skep installer"
VIAddVersionKey "LegalCopyright" "Apache-2.0"

!define MUI_ICON "icon.ico"
!define MUI_UNICON "icon.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\Skep.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your relay's data and keys stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

; A program that runs cannot be deleted. The relay is its operator's to stop.
!macro RemoveProgram FILE
	${Do}
		Delete "$INSTDIR\${FILE}"
		${IfNot} ${FileExists} "$INSTDIR\${FILE}"
			${Break}
		${EndIf}
		${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Skep is running. Quit it from its tray icon, stop any skep command, and retry." /SD IDCANCEL IDRETRY`
			Abort "Skep is running."
		${EndIf}
	${Loop}
!macroend

!macro EditPath FLAGS
	nsExec::ExecToLog '"$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -NonInteractive -ExecutionPolicy Bypass -File "$INSTDIR\path.ps1" ${FLAGS}'
	Pop $0
	${If} $0 != 0
		DetailPrint "PATH was not changed. The command line is in $INSTDIR\bin."
	${EndIf}
	SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Function .onInit
	${IfNot} ${AtLeastWin10}
		MessageBox MB_ICONSTOP "Skep needs Windows 10 or later." /SD IDOK
		Abort
	${EndIf}
FunctionEnd

Section
	!insertmacro RemoveProgram "Skep.exe"
	!insertmacro RemoveProgram "bin\skep.exe"
	SetOutPath "$INSTDIR\bin"
	File "bin\skep.exe"
	SetOutPath "$INSTDIR"
	File "Skep.exe" "LICENSES.txt" "path.ps1"
	WriteUninstaller "$INSTDIR\Uninstall.exe"
	CreateShortcut "$SMPROGRAMS\Skep.lnk" "$INSTDIR\Skep.exe"
	!insertmacro EditPath ""

	WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "Skep"
	WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
	WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "$INSTDIR\Skep.exe"
	WriteRegStr HKCU "${UNINSTALL_KEY}" "InstallLocation" "$INSTDIR"
	WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
	WriteRegStr HKCU "${UNINSTALL_KEY}" "QuietUninstallString" '"$INSTDIR\Uninstall.exe" /S'
	WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoModify" 1
	WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoRepair" 1
SectionEnd

; Files go by name: the folder that the user chose may hold others.
Section Uninstall
	!insertmacro RemoveProgram "Skep.exe"
	!insertmacro RemoveProgram "bin\skep.exe"
	!insertmacro EditPath "-Remove"
	Delete "$INSTDIR\LICENSES.txt"
	Delete "$INSTDIR\path.ps1"
	Delete "$INSTDIR\Uninstall.exe"
	RMDir "$INSTDIR\bin"
	RMDir "$INSTDIR"
	Delete "$SMPROGRAMS\Skep.lnk"
	DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "Skep"
	DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
