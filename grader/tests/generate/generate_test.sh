#!/usr/bin/env bash
# Lab 17's `make generate`, on the model of tiny_model.c. The expected token IDs are from the
# transformers library, version 5.27, with greedy decoding.
# shellcheck source=grader/tests/support/testing.sh
. "$(dirname "$0")/../support/testing.sh"

declare -r LAB=$ROOT/labs/17-transformer
declare -r EXPECTED_IDS="145 58 145 173 228 228 251 255 116 255 16 3 233 228 116 255 212 1 129 116"
unset MAKEFLAGS MAKELEVEL HF_ENDPOINT

# build_program NAME SOURCE...: builds NAME.c of this directory, once for all tests.
build_program() {
    local -a flags
    read -ra flags <<<"$(pkg-config --cflags --libs glib-2.0 jansson)"
    [[ -e $TEST_DIRECTORY/$1 ]] ||
        gcc -std=gnu2x -o "$TEST_DIRECTORY/$1" "$ROOT/grader/tests/generate/$1.c" "${@:2}" "${flags[@]}"
}

# create_model DIRECTORY [TYPE [TENSOR_PREFIX]]
create_model() {
    build_program tiny_model
    mkdir -p "$1"
    (cd "$1" && "$TEST_DIRECTORY/tiny_model" "${2:-F32}" "${3-transformer.}")
}

# edit_json FILE FILTER
edit_json() {
    jq "$2" "$1" >edited && mv edited "$1"
}

# generate VARIABLE=VALUE...: runs the solution on ./model, without rebuilding gpulab.
generate() {
    XDG_CACHE_HOME=$PWD/cache make -sC "$LAB" -o gpulab generate PROGRAM="$GPULAB" FROM=solutions \
        BACKEND=sim MODEL="$PWD/model" OUTPUT=ids "$@"
}

# assert_refused MESSAGE VARIABLE=VALUE...
assert_refused() {
    assert_exit_status 2 generate "${@:2}"
    assert_contains err "$1"
    assert_equal "$(<out)" ""
}

test_a_workspace_generates_with_the_students_file() {
    create_model "my model"
    assert_exit_status 0 "$GPULAB" init "my work"
    local -ra command=(make -sC "my work/labs/17-transformer" generate MODEL="$PWD/my model" OUTPUT=ids)
    assert_exit_status 2 "${command[@]}"
    assert_contains err "Check that the task gpt2 passes"
    cp "$ROOT/solutions/17-transformer/gpt2.cu" "my work/labs/17-transformer"
    assert_exit_status 0 "${command[@]}"
    assert_equal "$(<out)" "$EXPECTED_IDS"
    assert_not_contains err warning
}

test_every_type_and_prefix_gives_the_same_tokens() {
    local type
    for type in F16 BF16; do
        create_model model $type ""
        assert_exit_status 0 generate TOKENS=4
        assert_equal "$(<out)" "$(cut -d' ' -f-4 <<<"$EXPECTED_IDS")"
    done
}

test_tied_embeddings_and_the_end_token() {
    create_model model
    edit_json model/config.json '.eos_token_id = 173'
    assert_exit_status 0 generate
    assert_equal "$(<out)" "145 58 145 173"
    edit_json model/config.json 'del(.tie_word_embeddings)'
    assert_exit_status 0 generate TOKENS=4
    assert_equal "$(<out)" "1 231 132 36"
}

test_sampling_depends_on_the_seed() {
    create_model model
    local seed
    for seed in 1 1 2; do generate PROMPT= TOKENS=4 TEMPERATURE=1.5 SEED=$seed; done >samples
    assert_equal "$(uniq -c samples | awk '{ print $1 }' | xargs)" "2 1"
}

test_the_prompt_reaches_the_model_unchanged() {
    create_model model
    # shellcheck disable=SC2016 # Neither make nor the shell may expand it.
    local -r prompt='-"$(id)" `é'\''s $x \n;'
    assert_exit_status 0 generate PROMPT="$prompt"$'\e[2J' TOKENS=1 OUTPUT=text
    assert_contains out "$prompt"'\x1b[2J'
}

test_the_tokenizer_reads_both_formats() {
    create_model model
    build_program tokenize "$LAB"/generate/{config,files,output,tokenizer}.c
    printf '%s\0' "the the  theme" "aaaaa é's 123" $'e \n\n x<|endoftext|>東🙂' >texts
    local -r expected=$(printf '%s \n' "116 256 258 32 258 109 101" "259 259 97 32 260 261 32 264 51" \
        "101 32 10 10 32 120 265 230 157 177 240 159 153 130")
    jq -Rn --slurpfile vocab model/vocab.json \
        '{model: {vocab: $vocab[0], merges: [inputs][1:]}}' model/merges.txt >combined.json
    sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' model/merges.txt
    local format
    for format in separate . '.model.merges[] |= split(" ")'; do
        [[ $format == separate ]] || jq "$format" combined.json >model/tokenizer.json
        assert_exit_status 0 "$TEST_DIRECTORY/tokenize" model <texts
        assert_equal "$(<out)" "$expected"
        assert_equal "$(<err)" "$(tr '\0' '\n' <texts)"
    done
}

test_bad_arguments_are_refused() {
    create_model model
    assert_refused "PROMPT has 33 tokens, and the model's context holds 32" PROMPT="$(printf 'x%.0s' {1..33})"
    assert_refused "TOKENS can be at most 24" TOKENS=25
    assert_refused "TOKENS must be an integer" TOKENS=-1
    assert_refused "PROMPT is not UTF-8" PROMPT=$'\xff'
    assert_refused "MODEL must be a directory or a name" MODEL=../missing
}

test_malformed_models_are_refused() {
    create_model original
    local message command
    while IFS=: read -r message command; do
        rm -rf model && cp -r original model
        (cd model && eval "$command")
        assert_refused "$message"
    done <<'END'
is truncated:truncate -s -1 model.safetensors
is truncated in its header:truncate -s 100 model.safetensors
is not a safetensors file:echo version https://git-lfs >model.safetensors
has dtype I32:sed -i '0,/F32/s//I32/' model.safetensors
has no tensor transformer.h.2.ln_1.weight:edit_json config.json '.n_layer = 3'
config.json implies [33, 128]:edit_json config.json '.n_positions = 33'
n_embd must be 64 times n_head:edit_json config.json '.n_head = 4'
activation_function is "relu":edit_json config.json '.activation_function = "relu"'
model_type is \x1b[2J:edit_json config.json '.model_type = "\u001b[2J"'
invalid JSON:truncate -s 100 vocab.json
has no ID below vocab_size:edit_json vocab.json '.he = 266'
END
}

test_a_download_is_cached_only_when_it_is_whole() {
    local -r remote=hub/owner/tiny/resolve/main
    local -rx HF_ENDPOINT=file://$PWD/hub
    assert_refused "cannot download config.json of owner/tiny" MODEL=owner/tiny
    create_model $remote
    truncate -s -1 $remote/model.safetensors
    assert_refused "is truncated" MODEL=owner/tiny
    [[ ! -e cache/gpulab-models/owner+tiny ]] || fail "a truncated model was cached"
    create_model $remote
    assert_exit_status 0 generate MODEL=owner/tiny TOKENS=1
    assert_equal "$(ls cache/gpulab-models)" owner+tiny
    rm -r hub
    assert_exit_status 0 generate MODEL=owner/tiny TOKENS=1
    assert_equal "$(<out)" "${EXPECTED_IDS%% *}"
}

run_tests "$@"
