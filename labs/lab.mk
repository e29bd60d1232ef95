# Each lab's Makefile includes this, so that `make` in a lab's directory grades that lab.
# usage: make [TASK=saxpy] [FROM=solutions] [BACKEND=sim] [SEED=1]

-include ../../.gpulab/program.mk

OPTIONS = ./$(TASK) $(if $(FROM),--from '$(FROM)') $(if $(BACKEND),--backend $(BACKEND)) \
	$(if $(SEED),--seed $(SEED))
# Status 1 means that work remains, which the report has said. It is not an error of make's.
IGNORE_UNFINISHED = || exit $$(($$? == 1 ? 0 : $$?))

ifneq ($(wildcard ../../grader),)
PROGRAM = $(or $(filter /%,$(BUILD)),../../$(or $(BUILD),build))/bin/gpulab
else
PROGRAM = $(or $(GPULAB_PROGRAM),gpulab)
endif

.PHONY: grade gpulab
grade: gpulab
	@$(PROGRAM) grade $(OPTIONS) $(IGNORE_UNFINISHED)

# In a checkout, builds PROGRAM.
gpulab:
ifneq ($(wildcard ../../grader),)
	@$(MAKE) --no-print-directory -C ../.. all
endif
