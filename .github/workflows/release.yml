name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A package runs on the system that built it and on later ones, so these are the oldest.
        os: [ubuntu-22.04, ubuntu-24.04-arm, windows-2022, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      SIGN_WINDOWS: ${{ secrets.WINDOWS_CERTIFICATE != '' }}
      SIGN_MACOS: ${{ secrets.MACOS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress

      - name: Load the Windows certificate
        if: runner.os == 'Windows' && env.SIGN_WINDOWS == 'true'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = Join-Path $env:RUNNER_TEMP signing.pfx
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $loaded = Import-PfxCertificate $file -Password $password -CertStoreLocation Cert:\CurrentUser\My
          Remove-Item $file
          "WINDOWS_SIGNING_THUMBPRINT=$($loaded.Thumbprint)" >> $env:GITHUB_ENV

      - name: Load the Apple certificate and notary account
        if: runner.os == 'macOS' && env.SIGN_MACOS == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_APP_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db key=$(uuidgen)
          security create-keychain -p "$key" "$keychain"
          security set-keychain-settings -t 7200 "$keychain"
          security unlock-keychain -p "$key" "$keychain"
          security list-keychains -d user -s "$keychain"
          security default-keychain -s "$keychain"
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/signing.p12"
          security import "$RUNNER_TEMP/signing.p12" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          rm "$RUNNER_TEMP/signing.p12"
          security set-key-partition-list -S apple-tool:,apple: -k "$key" "$keychain" >/dev/null
          echo "MACOS_SIGNING_IDENTITY=Developer ID Application" >>"$GITHUB_ENV"
          if [ -n "$APPLE_ID" ]; then
            xcrun notarytool store-credentials patchtoll \
              --apple-id "$APPLE_ID" --team-id "$APPLE_TEAM_ID" --password "$APPLE_APP_PASSWORD"
            echo "MACOS_NOTARY_PROFILE=patchtoll" >>"$GITHUB_ENV"
          fi

      - run: python installer/build.py

      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          python installer/smoke_test.py patchtoll
          python -m pip uninstall --yes patchtoll

      - name: Try the Linux packages
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes ./dist/*.deb
          python installer/smoke_test.py /usr/bin/patchtoll
          sudo apt-get remove --yes patchtoll
          tar --extract --file dist/*.tar.xz --directory "$RUNNER_TEMP"
          python installer/smoke_test.py "$RUNNER_TEMP/PatchToll/patchtoll"

      - name: Try the Windows packages
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          $installed = "$env:LOCALAPPDATA\Programs\PatchToll"
          Start-Process (Resolve-Path dist\*-setup.exe) /S -Wait
          python installer/smoke_test.py "$installed\patchtoll.exe"
          Start-Process "$installed\uninstall.exe" /S -Wait
          if (Test-Path "$installed\patchtoll.exe") { throw "The program was not removed" }
          Expand-Archive (Resolve-Path dist\*.zip) $env:RUNNER_TEMP
          python installer/smoke_test.py "$env:RUNNER_TEMP\PatchToll\patchtoll.exe"

      - name: Try the disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/image" -nobrowse
          python installer/smoke_test.py "$RUNNER_TEMP/image/PatchToll.app/Contents/MacOS/patchtoll"

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/*

  windows-arm-wheel:
    runs-on: windows-11-arm
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: |
          python -m pip wheel . --no-deps --wheel-dir dist
          python -m pip install dist/*.whl
          python installer/smoke_test.py patchtoll
      - uses: actions/upload-artifact@v4
        with:
          name: windows-11-arm
          path: dist/*

  publish:
    needs: [build, windows-arm-wheel]
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Publish with checksums
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- * >../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --title "PatchToll $GITHUB_REF_NAME" --generate-notes ./* ../SHA256SUMS
