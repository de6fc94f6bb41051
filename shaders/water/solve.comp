#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/drainage.glsl"

// Each sample holds x = min(limit, constant + factor * x of a target). Putting in the target's own
// terms gives the same form with a target twice as far downstream.

struct Terms {
    float factor, constant, limit;
    int target; // -1 once the terms reach past an outlet
};

ARGS { int round, rounds; } args;
INT_INPUT(0, direction)
INPUT(1, factor)
INPUT(2, constant)
INPUT(3, limit)
OUTPUT(4, result)
BUFFER(0, uint, unfinished) // by round
BUFFER(1, Terms, even_terms)
BUFFER(2, Terms, odd_terms)

Terms terms_of(int i, bool odd)
{
    return odd ? odd_terms[i] : even_terms[i];
}

void compute(ivec2 at)
{
    int i = index_of(at);
    if (args.round < 0) {
        int target = direction(at) < PIT ? index_of(at + toward(direction(at))) : -1;
        even_terms[i] = Terms(factor(at), constant(at), limit(at), target);
    } else if (args.round == args.rounds) {
        Terms terms = even_terms[i];
        terms = terms.target < 0 ? terms : odd_terms[i];
        put_result(at, min(terms.limit, terms.constant));
    } else if (args.round == 0 || unfinished[args.round - 1] != 0u) {
        bool odd = args.round % 2 != 0;
        Terms terms = terms_of(i, odd);
        if (terms.target >= 0) {
            Terms next = terms_of(terms.target, odd);
            terms = Terms(terms.factor * next.factor, terms.constant + terms.factor * next.constant,
                          min(terms.limit, terms.constant + terms.factor * next.limit), next.target);
        }
        if (odd)
            even_terms[i] = terms;
        else
            odd_terms[i] = terms;
        if (terms.target >= 0 && unfinished[args.round] == 0u)
            unfinished[args.round] = 1u;
    }
}
