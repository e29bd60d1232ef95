# Headers that nvcc reads in place of the toolkit's own. They are kept beside gpulab.

OVERRIDES := grader/toolchain/overrides
$(BUILD)/include/toolkit/%.h: $(OVERRIDES)/%.h
	@mkdir -p $(@D)
	$(Q)cp $< $@

PRODUCTS += $(patsubst $(OVERRIDES)/%,$(BUILD)/include/toolkit/%,$(shell find $(OVERRIDES) -name '*.h'))
