# Builds gpulab, grades the labs and runs the tests. `make help` lists the targets.

BUILD ?= build
PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
CFLAGS ?= -O2 -g
WARNINGS ?= -Wall -Wextra
override CPPFLAGS += -Igrader -D_GNU_SOURCE
# Ubuntu 22.04, on which Gradescope and Colab run, has GLib 2.72. Newer functions cause a warning.
PACKAGE_CFLAGS := -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(filter -j% --jobserver%,$(MAKEFLAGS))$(filter clean,$(MAKECMDGOALS)),)
MAKEFLAGS += -j$(or $(GPULAB_JOBS),$(shell nproc))
endif
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all grade install uninstall dist clean help

# $(Q) hides a command and $(call say,VERB) names its target instead, unless V=1.
Q := $(if $(V),,@)
say = @$(if $(V),:,printf '  %-4s %s\n' '$1' '$@')

ifneq ($(filter-out clean help uninstall dist slides,$(or $(MAKECMDGOALS),all)),)
include grader/setup/setup.mk
endif

# These directories go into one library. The others bring a .mk file with rules of their own.
LIBRARY_DIRECTORIES := $(addsuffix /,$(shell find \
	$(addprefix grader/,base process result toolchain lab estimate grade report class) -type d 2>/dev/null))
FRAGMENTS := $(filter-out grader/setup/%,$(wildcard grader/*/*.mk))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$1)

GPULAB := $(BUILD)/bin/gpulab
LIBRARY := $(BUILD)/lib/libgpulab.a
LIBRARY_OBJECTS := $(call objects_of,$(wildcard $(LIBRARY_DIRECTORIES:=*.c)))
LIBRARY_LIBS = $(GLIB_LIBS) $(JANSSON_LIBS) $(YAML_LIBS) $(ARCHIVE_LIBS) $(SECCOMP_LIBS) -ldl -lm
PRODUCTS := $(GPULAB)

# The recipes for an object and for a program, which fragments use too. Each takes further flags.
# Whatever the umask, any user may run a program, since root confines code as another user.
define compile
$(call say,CC)
@mkdir -p $(@D)
$(Q)$(CC) $(C23_FLAG) $(CPPFLAGS) $(PACKAGE_CFLAGS) $(CFLAGS) $(WARNINGS) $1 -MMD -MP -c $< -o $@
endef
define link
$(call say,LINK)
@mkdir -p $(@D)
$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed $(filter %.o,$^) $(filter %.a,$^) $1 $(LIBRARY_LIBS) -o $@
@chmod a+x $@
endef

$(BUILD)/obj/%.o: %.c $(FLAGS_STAMP)
	$(call compile)

$(call objects_of,grader/report/html/html.c): $(wildcard grader/report/html/page/*)

$(LIBRARY): $(LIBRARY_OBJECTS) $(LIBRARY_DIRECTORIES)
	@mkdir -p $(@D) && rm -f $@
	$(Q)$(AR) rcs $@ $(LIBRARY_OBJECTS)

$(GPULAB): $(call objects_of,$(wildcard grader/cli/*.c)) $(LIBRARY)
	$(call link)

# .clangd points here. clang asks for two headers that toolkits may lack, and empty ones will do.
$(BUILD)/editor/compile_flags.txt: $(wildcard grader/setup/editor/*)
	@mkdir -p $(@D)
	$(Q)cp $^ $(@D) && touch $(@D)/texture_fetch_functions.h $(@D)/curand_mtgp32_kernel.h
PRODUCTS += $(BUILD)/editor/compile_flags.txt

# The tests come last, because they wait for every other product.
-include $(filter-out grader/tests/%,$(FRAGMENTS)) $(filter grader/tests/%,$(FRAGMENTS))
-include docs/site/site.mk slides/theme/slides.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

all: $(PRODUCTS)
	@:

# Status 1 means that work remains, which the report has said. It is not an error of make's.
grade: all
	@$(GPULAB) grade $(LAB) $(if $(FROM),--from '$(FROM)') $(if $(BACKEND),--backend $(BACKEND)) \
		$(if $(SEED),--seed $(SEED)) || exit $$(($$? == 1 ? 0 : $$?))

# The prefix goes by the environment, since it may hold spaces or quotes.
install: all
install uninstall dist: export GPULAB_PREFIX = $(PREFIX)
install uninstall dist:
	@bash grader/setup/install.sh $@ $(BUILD) "$$GPULAB_PREFIX"

# Downloaded compilers are kept, since fetching them again is slow.
clean:
	rm -rf $(filter-out $(BUILD)/cuda $(BUILD)/gcc,$(wildcard $(BUILD)/*))

help:
	@echo 'make         build $(GPULAB), installing what is missing'
	@echo 'make grade   grade your work       [LAB=02] [FROM=solutions] [BACKEND=sim] [SEED=1]'
	@echo 'make test    run the tests         [ONLY="base/text run"]'
	@echo 'make bench       time the simulator, the wait for a verdict and the best solutions'
	@echo 'make bench-gpu   time the best solutions beside NVIDIA libraries [ONLY=sgemm]'
	@echo 'make bench-attention-hopper  time the best attention for Hopper beside PyTorch'
	@echo 'make bench-handouts  take the timings that the handouts quote [ONLY=stencil]'
	@echo 'make bench-estimates  compare the time model with recorded GPU times'
	@echo 'make docs    build the book and the reference as a site'
	@echo 'make slides  build the decks as PDF and PowerPoint [ONLY=05]'
	@echo 'make lint    check the style       [FILES="a.c b.sh"]'
	@echo 'make format  lay out the C sources [FILES="a.c b.h"]'
	@echo 'make skeletons  record the checksums of the skeletons, after changing one'
	@echo 'make install install gpulab        [PREFIX=directory] [SOLUTIONS=no]; also uninstall'
	@echo 'make dist    pack the sources      [SOLUTIONS=no]'
	@echo 'make clean   remove what was built'
	@echo 'CC, NVCC, CFLAGS, CPPFLAGS, LDFLAGS, PKG_CONFIG_PATH and BUILD=directory are honoured.'
