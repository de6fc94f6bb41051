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

ARGS { int round, rounds, doublings; } args;
INT_INPUT(0, direction)
INPUT(1, factor)
INPUT(2, constant)
INPUT(3, limit)
OUTPUT(4, result)
BUFFER(0, uint, unfinished) // by round
BUFFER(1, Terms, even_terms)
BUFFER(2, Terms, odd_terms)

Terms terms_of(int i)
{
    if (args.round % 2 != 0)
        return odd_terms[i];
    return even_terms[i];
}

Terms joined(Terms near, Terms far)
{
    return Terms(near.factor * far.factor, near.constant + near.factor * far.constant,
                 min(near.limit, near.constant + near.factor * far.limit), far.target);
}

// Joining in pairs rounds alike, however many doublings a round makes.
#define DOUBLED(name, halved, doubling) \
    Terms name(int i) \
    { \
        Terms terms = halved(i); \
        if (terms.target >= 0 && doubling <= args.doublings) \
            terms = joined(terms, halved(terms.target)); \
        return terms; \
    }
DOUBLED(twice, terms_of, 1)
DOUBLED(four_times, twice, 2)
DOUBLED(eight_times, four_times, 3)
DOUBLED(sixteen_times, eight_times, 4)

void compute(ivec2 at)
{
    int i = index_of(at);
    if (args.round < 0) {
        int target = direction(at) < PIT ? index_of(at + toward(direction(at))) : -1;
        even_terms[i] = Terms(factor(at), constant(at), limit(at), target);
        for (int round = 0; i == 0 && round < args.rounds; round++)
            unfinished[round] = 0u;
    } else if (args.round == args.rounds) {
        Terms terms = even_terms[i];
        terms = terms.target < 0 ? terms : odd_terms[i];
        put_result(at, min(terms.limit, terms.constant));
    } else if (args.round == 0 || unfinished[args.round - 1] != 0u) {
        Terms terms = sixteen_times(i);
        if (args.round % 2 != 0)
            even_terms[i] = terms;
        else
            odd_terms[i] = terms;
        if (terms.target >= 0 && unfinished[args.round] == 0u)
            unfinished[args.round] = 1u;
    }
}
