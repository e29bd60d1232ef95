# `make bench-handouts` takes the figures that handouts give for tasks with no speed points, with
# handouts/TASK.cu. ONLY and GPU_ARCH are as in gpu.mk. `make bench-handouts-programs` only builds.

HANDOUT_DIRECTORY := $(BUILD)/bench-handouts/$(GPU_ARCH)
HANDOUT_NAMES := $(basename $(notdir $(wildcard grader/bench/handouts/*.cu)))
HANDOUT_BENCHES := $(addprefix $(HANDOUT_DIRECTORY)/,$(filter $(or $(ONLY),%),$(HANDOUT_NAMES)))
JACOBI_LAB := 09-libraries-and-directives

# The library is always made afresh, since GCC's offloading may have been installed meanwhile.
.PHONY: bench-handouts bench-handouts-programs $(HANDOUT_DIRECTORY)/libjacobi.so

task_files = $(wildcard labs/*/$1.c labs/*/$1.cu solutions/*/$1.cu)

define handout_rule
$(HANDOUT_DIRECTORY)/$1: grader/bench/handouts/$1.cu $(call task_files,$1) \
		$(wildcard grader/bench/*/*.cuh labs/*/lab.h) $(FLAGS_STAMP)
	$$(call say,NVCC)
	@mkdir -p $$(@D)
	$(Q)$$(GPU_BENCH_NVCC) -I. -I$(dir $(firstword $(call task_files,$1))) $$< $$(HANDOUT_FLAGS) -o $$@
endef
$(foreach name,$(HANDOUT_NAMES),$(eval $(call handout_rule,$(name))))

# Grading lab 09 keeps cuRAND's headers here, if the toolkit has none.
$(HANDOUT_DIRECTORY)/monte-carlo: HANDOUT_FLAGS = $(addprefix -I,$(wildcard $(BUILD)/cuda/extras-*/curand))

$(HANDOUT_DIRECTORY)/jacobi: HANDOUT_FLAGS = -L$(@D) -ljacobi -Xlinker -rpath=$(abspath $(@D))
$(HANDOUT_DIRECTORY)/jacobi: | $(HANDOUT_DIRECTORY)/libjacobi.so

# The skeleton gets the flags that let a CPU's compiler vectorise it. The solution gets those of
# grader/grade/directives.c; without GCC's offloading it is plain C, and the benchmark is skipped.
$(HANDOUT_DIRECTORY)/libjacobi.so:
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) -O3 -ffinite-math-only -fno-signed-zeros -fPIC -Djacobi=jacobi_on_one_core \
		-c labs/$(JACOBI_LAB)/jacobi.c -o $(@D)/one-core.o
	$(Q)if bash grader/setup/extras.sh $(BUILD) 0 offload $(@D)/compiler; then \
		set -- "$$(cat $(@D)/compiler)" -fopenacc -foffload=nvptx-none -foffload-options=-lm \
			-foffload-options=nvptx-none=-misa=sm_75 -fcf-protection=none -fno-stack-protector; \
	else cat $(@D)/compiler; set -- $(CC); fi; \
	"$$@" -O2 -fno-math-errno -fPIC -shared -Wl,-z,notext -Ilabs/$(JACOBI_LAB) $(@D)/one-core.o \
		solutions/$(JACOBI_LAB)/jacobi.c grader/setup/offload_probe.c -lm -o $@

bench-handouts-programs: $(HANDOUT_BENCHES)
	$(if $^,@:,$(error ONLY names none of: $(HANDOUT_NAMES)))

bench-handouts: bench-handouts-programs
	@$(call run_each,$(HANDOUT_BENCHES))
