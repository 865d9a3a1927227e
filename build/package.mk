# make install            the desktop app, for this user or, as root, for everyone; PREFIX and DESTDIR move it
# make install-headless   the same without the window
# make uninstall          removes either, and leaves the data
# make package            every package that this system can make, in dist/; VERSION=1.2.3 names them
# docs/install.md has a target for each package.

VERSION := $(shell sh build/version.sh)
override VERSION := $(VERSION:v%=%)
# Windows and macOS take three numbers and nothing else.
NUMBERS = $(firstword $(subst -, ,$(subst +, ,$(VERSION))))
STAMP   = -X github.com/skep-relay/skep/app/version.stamped=$(VERSION)
LINK    = -s -w $(STAMP)
RELEASE = go build -trimpath -ldflags "$(LINK)"
WINRES  = go run github.com/tc-hib/go-winres@v0.3.3
WAILS   = go run github.com/wailsapp/wails/v2/cmd/wails@$(shell go list -m -f '{{.Version}}' github.com/wailsapp/wails/v2)

ROOT   := $(filter 0,$(shell id -u))
PREFIX ?= $(if $(ROOT),/usr/local,$(HOME)/.local)
APPS   ?= $(if $(ROOT),,$(HOME))/Applications
# Each target fills a folder of its own here.
STAGE    = bin/stage/$@
FRESH    = rm -rf $(STAGE) && mkdir -p $(STAGE) dist
ARCHIVES := $(foreach os,linux darwin windows,$(foreach arch,amd64 arm64,archive-$(os)-$(arch)))

.PHONY: install install-headless uninstall package checksums deb installer app dmg $(ARCHIVES)

install-headless: frontend
	$(FRESH)
	$(RELEASE) -tags "$(TAGS)" -o $(STAGE)/skep$(EXE) .
	sh build/install.sh headless "$(DESTDIR)" "$(PREFIX)" $(STAGE)/skep$(EXE)

ifeq ($(SYSTEM),darwin)
install: app
	mkdir -p "$(DESTDIR)$(APPS)" "$(DESTDIR)$(PREFIX)/bin"
	rm -rf "$(DESTDIR)$(APPS)/Skep.app"
	cp -R build/bin/Skep.app "$(DESTDIR)$(APPS)/"
	ln -sf "$(APPS)/Skep.app/Contents/MacOS/skep" "$(DESTDIR)$(PREFIX)/bin/skep"
else ifeq ($(SYSTEM),windows)
install: installer
	MSYS2_ARG_CONV_EXCL='*' dist/skep_$(VERSION)_windows_amd64_setup.exe /S
else
install: frontend
	@sh build/setup.sh desktop
	$(FRESH)
	$(RELEASE) -tags "$(DESKTOP_TAGS)" -o $(STAGE)/skep .
	sh build/install.sh desktop "$(DESTDIR)" "$(PREFIX)" $(STAGE)/skep
endif

uninstall:
	sh build/install.sh remove "$(DESTDIR)" "$(PREFIX)"
	$(if $(filter darwin,$(SYSTEM)),rm -rf "$(DESTDIR)$(APPS)/Skep.app")

package: $(if $(wildcard /etc/debian_version),deb) $(if $(filter darwin,$(SYSTEM)),dmg,installer) $(ARCHIVES) checksums

checksums:
	cd dist && $(if $(filter darwin,$(SYSTEM)),shasum -a 256,sha256sum) *_$(VERSION)_* >SHA256SUMS

deb: frontend
	@sh build/setup.sh desktop deb
	$(FRESH)
	$(RELEASE) -tags "$(DESKTOP_TAGS)" -o $(STAGE)/skep .
	sh build/linux/deb.sh $(STAGE) $(VERSION)

# Windows gives a program either a console or none, so the command line is a second one.
installer: frontend
	@sh build/setup.sh installer
	$(FRESH)
	sh build/compile.sh windows amd64 $(STAGE)/Skep.exe "$(LINK) -H windowsgui" "desktop production"
	sh build/compile.sh windows amd64 $(STAGE)/bin/skep.exe "$(LINK)"
	$(WINRES) patch --in build/windows/winres.json --no-backup --file-version $(NUMBERS) --product-version $(VERSION) $(STAGE)/Skep.exe
	sh build/licenses.sh $(STAGE)/Skep.exe >$(STAGE)/LICENSES.txt
	cp build/windows/icon.ico build/windows/path.ps1 build/windows/installer.nsi $(STAGE)
	makensis -V2 -WX -DVERSION=$(VERSION) -DNUMBERS=$(NUMBERS) $(STAGE)/installer.nsi
	mv $(STAGE)/skep-setup.exe dist/skep_$(VERSION)_windows_amd64_setup.exe

# The version and the licences go in after Wails has sealed the bundle, so it is sealed again.
app: frontend
	CGO_CFLAGS="-O2 -mmacosx-version-min=12.0" CGO_LDFLAGS="-mmacosx-version-min=12.0" \
		$(WAILS) build -platform darwin/universal -o skep -clean -s -skipbindings -m -nosyncgomod -trimpath -tags libsecp256k1 -ldflags "$(STAMP)"
	for key in CFBundleVersion CFBundleShortVersionString; do \
		plutil -replace $$key -string $(NUMBERS) build/bin/Skep.app/Contents/Info.plist || exit; done
	$(FRESH)
	lipo -thin arm64 -output $(STAGE)/skep build/bin/Skep.app/Contents/MacOS/skep
	sh build/licenses.sh $(STAGE)/skep >build/bin/Skep.app/Contents/Resources/LICENSES.txt
	codesign --force --sign - build/bin/Skep.app

dmg: app
	$(FRESH)
	cp -R build/bin/Skep.app $(STAGE)
	ln -s /Applications $(STAGE)/Applications
	hdiutil create -ov -volname Skep -srcfolder $(STAGE) -format UDZO dist/skep_$(VERSION)_darwin_universal.dmg

$(ARCHIVES): os = $(word 2,$(subst -, ,$@))
$(ARCHIVES): arch = $(word 3,$(subst -, ,$@))
$(ARCHIVES): name = skep-headless_$(VERSION)_$(os)_$(arch)
$(ARCHIVES): frontend
	@sh build/setup.sh archive
	$(FRESH)
	sh build/compile.sh $(os) $(arch) $(STAGE)/$(name)/ "$(LINK)"
	sh build/archive.sh $(os) $(STAGE)/$(name)
