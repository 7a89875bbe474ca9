; build.py defines VERSION, FOLDER, KILOBYTES, ICON, REMOVALS and SETUP.
Target amd64-unicode
SetCompressor /SOLID lzma
SetCompressorDictSize 32
RequestExecutionLevel user
ManifestDPIAware true
Name "mlviz"
BrandingText "mlviz ${VERSION}"
OutFile "${SETUP}"
; Not $LOCALAPPDATA\mlviz, which holds the user's preferences and autosaves.
InstallDir "$LOCALAPPDATA\Programs\mlviz"

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define CLASSES "Software\Classes"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\mlviz"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs mlviz ${VERSION} for you alone. It needs no \
administrator and no network.$\n$\nmlviz is free software under the MIT licence. It comes with \
Python, Qt (LGPL), FFmpeg (GPL) and other libraries, whose terms are in its licences folder."
!define MUI_FINISHPAGE_RUN "$INSTDIR\mlviz.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Your lessons, autosaves and preferences are kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A library that is in use cannot be opened for writing.
!macro WaitUntilClosed
    ${DoWhile} ${FileExists} "$INSTDIR\python\python311.dll"
        ClearErrors
        FileOpen $0 "$INSTDIR\python\python311.dll" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL "Close mlviz first." /SD IDCANCEL IDRETRY`
            Abort "mlviz is still open. Nothing was changed."
        ${EndIf}
    ${Loop}
!macroend

!macro UserPath action
    ExecWait '"$INSTDIR\python\pythonw.exe" -I -B "$INSTDIR\python\user_path.py" ${action} "$INSTDIR\bin"'
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

!macro AnnounceFileTypes
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
        MessageBox MB_ICONSTOP "mlviz needs Windows 10 or later." /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Section
    !insertmacro WaitUntilClosed
    ${If} ${FileExists} "$INSTDIR\uninstall.exe"
        DetailPrint "Removing the version that is there"
        ExecWait '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR'
    ${EndIf}
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    File /r "${FOLDER}\*"

    SetOutPath "$DOCUMENTS" ; where the shortcut starts, so where files are first saved
    CreateShortcut "$SMPROGRAMS\mlviz.lnk" "$INSTDIR\mlviz.exe" "" "$INSTDIR\mlviz.exe" 0
    WriteRegStr HKCU "${CLASSES}\.mlviz" "" "mlviz.lesson"
    WriteRegStr HKCU "${CLASSES}\mlviz.lesson" "" "mlviz lesson"
    WriteRegStr HKCU "${CLASSES}\mlviz.lesson\DefaultIcon" "" "$INSTDIR\mlviz.exe,0"
    WriteRegStr HKCU "${CLASSES}\mlviz.lesson\shell\open\command" "" '"$INSTDIR\mlviz.exe" "%1"'
    !insertmacro AnnounceFileTypes
    !insertmacro UserPath add

    WriteRegStr HKCU "${ENTRY}" DisplayName "mlviz"
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\mlviz.exe,0"
    WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro WaitUntilClosed
    !insertmacro UserPath remove
    Delete "$SMPROGRAMS\mlviz.lnk"
    ReadRegStr $0 HKCU "${CLASSES}\.mlviz" ""
    ${If} $0 == "mlviz.lesson"
        DeleteRegKey HKCU "${CLASSES}\.mlviz"
    ${EndIf}
    DeleteRegKey HKCU "${CLASSES}\mlviz.lesson"
    !insertmacro AnnounceFileTypes
    ; Each installed file by name, so that anything the user has saved among them stays.
    !include "${REMOVALS}"
    DeleteRegKey HKCU "${ENTRY}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
SectionEnd
