; The Windows installer. It installs for one user, so it needs no administrator. build.py passes the definitions.
; Debian's NSIS can make a 64-bit installer, which runs under a Wine that lacks 32-bit support. NSIS's own build cannot.
!if /FileExists "${NSISDIR}\Stubs\lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Unicode true
!endif
ManifestDPIAware true
SetCompressor /SOLID lzma
!include "MUI2.nsh"

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Fourfold"
!define PROJECT_TYPE "Fourfold.Project"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\fourfold.exe"

Name "Fourfold"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Fourfold"
RequestExecutionLevel user
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Fourfold"
VIAddVersionKey FileDescription "Fourfold's installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "Under the MIT licence"

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

; Only what the installer put there is removed, never a user's file. A program that is running cannot be.
!macro RemoveProgram
  ClearErrors
  Delete "$INSTDIR\fourfold.exe"
  ${IfNot} ${Errors}
    Delete "$INSTDIR\fourfold-cli.exe"
  ${EndIf}
  ${If} ${Errors}
    MessageBox MB_ICONEXCLAMATION "Close Fourfold, then try again." /SD IDOK
    Abort
  ${EndIf}
  RMDir /r "$INSTDIR\_internal"
  Delete "$INSTDIR\LICENCES.txt"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  ; An earlier version's libraries must not mix with this one's.
  ${If} ${FileExists} "$INSTDIR\fourfold.exe"
    !insertmacro RemoveProgram
  ${EndIf}
  SetOutPath "$INSTDIR"
  File /r "${SOURCE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\Fourfold.lnk" "$INSTDIR\fourfold.exe"

  WriteRegStr HKCU "Software\Classes\.fourfold" "" "${PROJECT_TYPE}"
  WriteRegStr HKCU "Software\Classes\${PROJECT_TYPE}" "" "Fourfold project"
  WriteRegStr HKCU "Software\Classes\${PROJECT_TYPE}\DefaultIcon" "" "$INSTDIR\fourfold.exe,0"
  WriteRegStr HKCU "Software\Classes\${PROJECT_TYPE}\shell\open\command" "" '"$INSTDIR\fourfold.exe" "%1"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Fourfold"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\fourfold.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
  !insertmacro TellExplorer
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Fourfold.lnk"
  DeleteRegKey HKCU "Software\Classes\.fourfold"
  DeleteRegKey HKCU "Software\Classes\${PROJECT_TYPE}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro TellExplorer
SectionEnd
