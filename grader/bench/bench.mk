# `make bench` takes every figure in docs/performance.md. Those of a GPU are left out without one.

.PHONY: bench bench-estimates

bench: all
	@GPULAB=$(call quoted,$(abspath $(GPULAB))) bash grader/bench/sim.sh
	@GPULAB=$(call quoted,$(abspath $(GPULAB))) bash grader/bench/waits.sh
	@GPULAB=$(call quoted,$(abspath $(GPULAB))) bash grader/bench/debug.sh
	@$(if $(wildcard /dev/nvidiactl /dev/dxg),$(MAKE) bench-gpu,echo 'The best solutions need a GPU.')

# `make bench-estimates` takes the figures and the plot of docs/estimates.md. The estimates, with
# their limiters and the reasons for those that are missing, remain in build/estimates.tsv.
bench-estimates: all
	@GPULAB=$(call quoted,$(abspath $(GPULAB))) bash grader/bench/timing/validate.sh docs/figures/estimates.svg \
		$(BUILD)/estimates.tsv
