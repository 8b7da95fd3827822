; Installs for the one user, so it needs no administrator. Campaigns and settings are elsewhere, and are never touched.

!searchparse /file "../../desktop/gritkeeper/__init__.py" `__version__ = "` VERSION `"`
!define CLASSES "Software\Classes"
!define KIND "Gritkeeper.Campaign"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\Gritkeeper"
; Windows 10 and later have this folder on each user's PATH.
!define SHIM "$LOCALAPPDATA\Microsoft\WindowsApps\gritkeeper.cmd"

; NSIS for Windows comes with 32-bit stubs only. Those run anywhere but on a 64-bit-only Wine.
!ifdef AMD64
  Target amd64-unicode
!else
  Unicode true
!endif
Name "Gritkeeper"
OutFile "../../dist/Gritkeeper-${VERSION}-setup.exe"
InstallDir "$LOCALAPPDATA\Programs\Gritkeeper"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
BrandingText "Gritkeeper ${VERSION}"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Gritkeeper"
VIAddVersionKey FileDescription "Gritkeeper setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The Gritkeeper team"

!include MUI2.nsh
!include FileFunc.nsh
!define MUI_ICON "../../build/made/gritkeeper.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "../../build/made/side.bmp"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs Gritkeeper ${VERSION} for you alone. Any campaigns and settings that you have stay as they are."
!define MUI_FINISHPAGE_RUN "$INSTDIR\gritkeeper.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Gritkeeper will be removed. Your campaigns and settings stay where they are."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be opened for writing.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONINFORMATION "Close Gritkeeper first. Everything in it is saved." /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

; By name, and never the whole folder, in case a campaign has been saved there.
!macro RemoveProgram
  !insertmacro WaitUntilClosed gritkeeper.exe
  !insertmacro WaitUntilClosed gritkeeper.com
  ${If} ${FileExists} "$INSTDIR\_internal\gritkeeper\*.*"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "$INSTDIR\gritkeeper.exe"
  Delete "$INSTDIR\gritkeeper.com"
!macroend

!macro TellTheShell
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "..\..\build\gritkeeper\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut /NoWorkingDir "$SMPROGRAMS\Gritkeeper.lnk" "$INSTDIR\gritkeeper.exe"

  WriteRegStr HKCU "${CLASSES}\.gritkeeper" "" "${KIND}"
  WriteRegStr HKCU "${CLASSES}\${KIND}" "" "Gritkeeper campaign"
  WriteRegStr HKCU "${CLASSES}\${KIND}\DefaultIcon" "" "$INSTDIR\gritkeeper.exe,0"
  WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open\command" "" '"$INSTDIR\gritkeeper.exe" "%1"'
  !insertmacro TellTheShell

  ; The variable keeps a user name that is not ASCII out of a batch file.
  ${If} $INSTDIR == "$LOCALAPPDATA\Programs\Gritkeeper"
    FileOpen $0 "${SHIM}" w
    FileWrite $0 '@"%LOCALAPPDATA%\Programs\Gritkeeper\gritkeeper.com" %*$\r$\n'
    FileClose $0
  ${EndIf}

  WriteRegStr HKCU "${LISTED}" DisplayName "Gritkeeper"
  WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTED}" DisplayIcon "$INSTDIR\gritkeeper.exe,0"
  WriteRegStr HKCU "${LISTED}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTED}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTED}" NoModify 1
  WriteRegDWORD HKCU "${LISTED}" NoRepair 1
  ${GetSize} "$INSTDIR" "/S=0K" $0 $1 $2
  WriteRegDWORD HKCU "${LISTED}" EstimatedSize $0
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Gritkeeper.lnk"
  Delete "${SHIM}"
  DeleteRegKey HKCU "${CLASSES}\.gritkeeper"
  DeleteRegKey HKCU "${CLASSES}\${KIND}"
  DeleteRegKey HKCU "${LISTED}"
  !insertmacro TellTheShell
SectionEnd
