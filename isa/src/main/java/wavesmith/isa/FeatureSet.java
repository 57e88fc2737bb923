package wavesmith.isa;

/** An immutable set of up to 192 {@link Feature}s. Asking for a constant one comes down to testing a bit. */
record FeatureSet(long low, long middle, long high) {
    static final FeatureSet NONE = new FeatureSet(0, 0, 0);

    static FeatureSet of(Feature... features) {
        long[] words = new long[3];
        for (Feature feature : features) {
            words[feature.ordinal() / Long.SIZE] |= 1L << feature.ordinal();
        }
        return new FeatureSet(words[0], words[1], words[2]);
    }

    boolean has(Feature feature) {
        return ((feature.ordinal() < Long.SIZE ? low : feature.ordinal() < 2 * Long.SIZE ? middle : high)
                                >>> feature.ordinal()
                        & 1)
                != 0;
    }

    FeatureSet with(Feature... features) {
        return with(of(features));
    }

    FeatureSet with(FeatureSet other) {
        return new FeatureSet(low | other.low, middle | other.middle, high | other.high);
    }

    FeatureSet without(Feature... features) {
        return without(of(features));
    }

    FeatureSet without(FeatureSet other) {
        return new FeatureSet(low & ~other.low, middle & ~other.middle, high & ~other.high);
    }

    FeatureSet within(FeatureSet other) {
        return new FeatureSet(low & other.low, middle & other.middle, high & other.high);
    }
}
