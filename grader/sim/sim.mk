# The simulator: a shared library that replaces the CUDA runtime.

SIM_BUILD := $(BUILD)/obj/sim
SIM_LIBRARY := $(BUILD)/lib/libgpulab-sim.so
SIM_LIBS := $(JANSSON_LIBS) -lstdc++ -lm -ldl -pthread
SIM_FLAGS := -isystem $(CUDA_INCLUDE) -fPIC -fvisibility=hidden -fno-strict-aliasing \
	-ffp-contract=off -fno-math-errno -fopenmp-simd -pthread
# On x86, GCC's own string instructions are slower than the C library at the sizes used here.
SIM_FLAGS += $(shell flag=-mstringop-strategy=libcall; \
	$(CC) $$flag -Werror -E -x c /dev/null >/dev/null 2>&1 && echo $$flag)
SIM_LINK_FLAGS := -shared -Wl,-soname,$(notdir $(SIM_LIBRARY)) -Wl,-Bsymbolic -Wl,-z,nodelete

# The files in */vector/ are compiled once for each set of vector instructions, and the widest
# set that the processor has is chosen at run time.
SIM_VECTOR_SETS := portable $(if $(findstring x86_64,$(shell $(CC) -dumpmachine 2>/dev/null)),avx2 avx512)
SIM_FLAGS_avx2 := -mavx2 -mfma -mf16c -mbmi -mbmi2 -mpopcnt
SIM_FLAGS_avx512 := $(SIM_FLAGS_avx2) -mavx512f -mavx512bw -mavx512dq -mavx512vl \
	-mprefer-vector-width=512

SIM_VECTOR_SOURCES := $(wildcard grader/sim/*/vector/*.c)
SIM_SOURCES := $(filter-out $(SIM_VECTOR_SOURCES) grader/sim/debugger/%, \
	$(wildcard grader/sim/*/*.c grader/sim/*/*/*.c))
SIM_OBJECTS := $(SIM_SOURCES:grader/sim/%.c=$(SIM_BUILD)/%.o) \
	$(foreach set,$(SIM_VECTOR_SETS), \
		$(SIM_VECTOR_SOURCES:grader/sim/%.c=$(SIM_BUILD)/$(set)/%.o))

$(SIM_BUILD)/%.o: grader/sim/%.c $(FLAGS_STAMP)
	$(call compile,$(SIM_FLAGS))

define sim_vector_rule
$(SIM_BUILD)/$1/%.o: grader/sim/%.c $(FLAGS_STAMP)
	$$(call compile,$(SIM_FLAGS) $(SIM_FLAGS_$1) -O3 -fno-trapping-math -DVECTOR_SET=$1)
endef
$(foreach set,$(SIM_VECTOR_SETS),$(eval $(call sim_vector_rule,$(set))))

$(SIM_LIBRARY): $(SIM_OBJECTS)
	$(call link,$(SIM_LINK_FLAGS) -Xlinker --no-as-needed $(SIM_LIBS) -Xlinker --as-needed)

lint-tidy/grader/sim/%: LINT_FLAGS := -fopenmp-simd -DVECTOR_SET=portable

PRODUCTS += $(SIM_LIBRARY)

include grader/sim/debugger/debugger.mk
