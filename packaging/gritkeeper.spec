# One folder build for Linux, Windows and macOS. build.py runs it, after drawing the icons and gathering the licences.
# ruff: noqa: F821 (PyInstaller supplies these names)

import sys

sys.path.insert(0, SPECPATH)

from contents import EXCLUDED_MODULES, hidden_imports, is_wanted
from places import MADE, ROOT, VERSION

IS_WINDOWS, IS_MAC = sys.platform == "win32", sys.platform == "darwin"

found = Analysis(
    ["entry.py"],
    pathex=[str(ROOT / "desktop")],
    datas=[(ROOT / "resources", "gritkeeper/resources"), (MADE / "licences", "gritkeeper/resources/licences")],
    hiddenimports=hidden_imports(),
    excludes=EXCLUDED_MODULES,
    # Unpacking is a twentieth of a start. On Windows, a virus scanner makes many small files slower still.
    noarchive=sys.platform == "linux",
)
binaries, datas = ([entry for entry in entries if is_wanted(*entry)] for entries in (found.binaries, found.datas))
# Qt's hook would load Qt into every worker and command. Only a macOS bundle needs it to find its plugins.
scripts = [entry for entry in found.scripts if IS_MAC or entry[0] != "pyi_rth_pyside6"]
archive = PYZ(found.pure)


def program(name, console):
    windows = {"icon": str(MADE / "gritkeeper.ico"), "version": version_resource()} if IS_WINDOWS else {}
    return EXE(archive, scripts, exclude_binaries=True, name=name, console=console, upx=False, **windows)


def version_resource():
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    texts = {
        "FileDescription": "Gritkeeper",
        "ProductName": "Gritkeeper",
        "FileVersion": VERSION,
        "ProductVersion": VERSION,
    }
    table = info.StringTable("040904B0", [info.StringStruct(*each) for each in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language])


# On Windows a program either has a console or has none, so there are two.
programs = [program("gritkeeper", console=not (IS_WINDOWS or IS_MAC))]
programs += [program("gritkeeper-console", console=True)] if IS_WINDOWS else []
folder = COLLECT(*programs, binaries, datas, name="gritkeeper", upx=False)

if IS_MAC:
    KIND = "app.gritkeeper.campaign"
    BUNDLE(
        folder,
        name="Gritkeeper.app",
        icon=str(MADE / "gritkeeper.icns"),
        bundle_identifier="app.gritkeeper.Gritkeeper",
        version=VERSION,
        info_plist={
            "CFBundleDisplayName": "Gritkeeper",
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Gritkeeper campaign",
                    "CFBundleTypeRole": "Editor",
                    "CFBundleTypeIconFile": "gritkeeper.icns",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [KIND],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": KIND,
                    "UTTypeDescription": "Gritkeeper campaign",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["gritkeeper"]},
                }
            ],
        },
    )
