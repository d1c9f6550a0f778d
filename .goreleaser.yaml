# Builds every package into dist/, and publishes nothing:
#
#   goreleaser release --snapshot --clean
#
# With YORE_LINUX_AMD64_ONLY=1 it builds for that one target.
version: 2
project_name: yore

before:
  hooks:
    - rm -rf build
    - sh -c "SOURCE_DATE_EPOCH=$(git log -1 --format=%ct) go run ./internal/cli/reference -share build"
    - go run ./packaging notices build/THIRD_PARTY_NOTICES

builds:
  - &build
    id: linux-amd64
    targets: [linux_amd64]
    main: ./cmd/yore
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X {{ .ModulePath }}/internal/cli.release=v{{ .Version }}"]
    hooks:
      post: go run ./packaging wrap "{{ .Path }}" {{ .Os }}/{{ .Arch }} {{ .Version }} dist LICENSE build/THIRD_PARTY_NOTICES
  - <<: *build
    id: others
    targets: [linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    skip: '{{ isEnvSet "YORE_LINUX_AMD64_ONLY" }}'

snapshot:
  version_template: "{{ incpatch .Version }}-dev.{{ .Timestamp }}"

archives:
  - format_overrides:
      - { goos: windows, formats: [zip] }
    files:
      - LICENSE
      - README.md
      - { src: build/THIRD_PARTY_NOTICES, strip_parent: true }
      - { src: build/completions/*, dst: completions, strip_parent: true }
      - { src: build/man/*, dst: man, strip_parent: true }

nfpms:
  - formats: [deb, rpm]
    description: &description Long-term memory for AI agents that knows when things were true
    homepage: &homepage https://github.com/yore/yore
    maintainer: The yore authors
    license: MIT
    section: utils
    recommends: [ca-certificates]
    contents:
      - { src: build/man/*, dst: /usr/share/man/man1/ }
      - { src: build/completions/yore.bash, dst: /usr/share/bash-completion/completions/yore }
      - { src: build/completions/yore.fish, dst: /usr/share/fish/vendor_completions.d/yore.fish }
      - { src: build/completions/yore.zsh, dst: /usr/share/zsh/vendor-completions/_yore, packager: deb }
      - { src: build/completions/yore.zsh, dst: /usr/share/zsh/site-functions/_yore, packager: rpm }
      - { src: LICENSE, dst: /usr/share/doc/yore/copyright, packager: deb }
      - { src: build/THIRD_PARTY_NOTICES, dst: /usr/share/doc/yore/THIRD_PARTY_NOTICES, packager: deb }
      - { src: LICENSE, dst: /usr/share/licenses/yore/LICENSE, type: license, packager: rpm }
      - { src: build/THIRD_PARTY_NOTICES, dst: /usr/share/licenses/yore/THIRD_PARTY_NOTICES, type: license, packager: rpm }

# GoReleaser prefers a cask, but macOS quarantines what a cask installs, and the binary is not notarised.
brews:
  - description: *description
    homepage: *homepage
    license: MIT
    directory: Formula
    skip_upload: true # there is no tap yet
    install: |
      bin.install "yore"
      man1.install Dir["man/*.1"]
      bash_completion.install "completions/yore.bash" => "yore"
      zsh_completion.install "completions/yore.zsh" => "_yore"
      fish_completion.install "completions/yore.fish"
      doc.install "THIRD_PARTY_NOTICES"
    test: |
      system bin/"yore", "--db", testpath/"memory.db", "remember", "Priya owns billing."
      assert_match "Priya", shell_output("#{bin}/yore --db #{testpath}/memory.db recall billing")
    repository: { owner: yore, name: homebrew-tap }

checksum:
  name_template: checksums.txt
  extra_files: &wrapped
    - glob: dist/*.whl
    - glob: dist/*.tgz

release:
  github: { owner: yore, name: yore }
  draft: true
  extra_files: *wrapped

changelog:
  disable: true
