include ../lab.mk

# usage: make generate [PROMPT='The GPU is'] [TOKENS=20] [MODEL=name or directory]
#            [TEMPERATURE=0] [SEED=1] [OUTPUT=text or ids] [FROM=solutions] [BACKEND=sim]
PROMPT = The GPU is
TOKENS = 20
MODEL = distilbert/distilgpt2
TEMPERATURE = 0
OUTPUT = text

# The environment passes these unchanged, whatever quotes and dollar signs they contain.
MAKEOVERRIDES =
override PROMPT := $(value PROMPT)
override MODEL := $(value MODEL)
export PROMPT MODEL

LIBRARIES = glib-2.0 jansson
BUILD_OPTIONS = -std=gnu2x -lm \
	$(shell pkg-config --cflags-only-I --libs-only-L --libs-only-l $(LIBRARIES)) \
	$(addprefix generate/,config.c files.c output.c safetensors.c tokenizer.c)

.PHONY: generate
generate: gpulab
	@case $$MODEL in '~/'*) MODEL=$$HOME/$${MODEL#??} ;; esac; \
	directory=$$($(PROGRAM) run --backend sim generate/fetch.c $(BUILD_OPTIONS) -- "$$MODEL") && \
	$(PROGRAM) run --task ./gpt2 $(if $(FROM),--from '$(FROM)') \
		$(if $(BACKEND),--backend $(BACKEND)) \
		generate/main.c generate/checkpoint.c generate/device.cu $(BUILD_OPTIONS) \
		-- "$$directory" "$$PROMPT" '$(TOKENS)' '$(TEMPERATURE)' '$(SEED)' '$(OUTPUT)'
