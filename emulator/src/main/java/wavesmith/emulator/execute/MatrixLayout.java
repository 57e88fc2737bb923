package wavesmith.emulator.execute;

import wavesmith.isa.Modifiers;

/**
 * Which lanes hold the row of A and the column of B that one item of one lane of D is made from.
 * A row or column is cut into slices, each of which fills the first items of one lane.
 */
sealed interface MatrixLayout {
    int slices();

    int sliceDepth();

    int laneOfA(int item, int lane, int slice);

    int laneOfB(int item, int lane, int slice);

    /** gfx11: every group of 16 lanes has its own copy of A and of B. */
    record ReplicatedWmma(int sliceDepth, int lanes) implements MatrixLayout {
        @Override
        public int slices() {
            return 1;
        }

        @Override
        public int laneOfA(int item, int lane, int slice) {
            return (lane & ~15) + item * (lanes / 16) + lane / 16;
        }

        @Override
        public int laneOfB(int item, int lane, int slice) {
            return lane;
        }
    }

    /** gfx12: the groups of 16 lanes share out the depth, as long as each gets a whole register. */
    record SplitWmma(int depth, int lanes, int elementBits) implements MatrixLayout {
        @Override
        public int slices() {
            return Math.min(lanes / 16, depth * elementBits / Integer.SIZE);
        }

        @Override
        public int sliceDepth() {
            return depth / slices();
        }

        @Override
        public int laneOfA(int item, int lane, int slice) {
            return 16 * slice + item + 8 * (lane / 16 % 2) + 4 * (lane / 32);
        }

        @Override
        public int laneOfB(int item, int lane, int slice) {
            return 16 * slice + lane % 16;
        }
    }

    /**
     * CDNA: one or more square blocks.
     *
     * @param items the items of D in each lane
     * @param height how many consecutive rows of D a lane holds in consecutive items
     * @param modifiers the broadcast controls
     */
    record Mfma(int size, int depth, int items, int height, long modifiers) implements MatrixLayout {
        private static final int LANES = 64;

        @Override
        public int slices() {
            return LANES / (size * blocks());
        }

        @Override
        public int sliceDepth() {
            return depth / slices();
        }

        @Override
        public int laneOfA(int item, int lane, int slice) {
            int own = stackedRow(item, lane) + size * blocks() * slice;
            int span = LANES >> Modifiers.get(modifiers, Modifiers.CBSZ);
            return (own % span + span * Modifiers.get(modifiers, Modifiers.ABID)) % LANES;
        }

        @Override
        public int laneOfB(int item, int lane, int slice) {
            int own = lane % size + stackedRow(item, lane) / size * size + size * blocks() * slice;
            int pattern = Modifiers.get(modifiers, Modifiers.BLGP);
            return switch (pattern) {
                case 0 -> own;
                case 1, 2 -> own % 32 + 32 * (pattern - 1);
                case 3 -> (own + 16) % LANES;
                default -> own % 16 + 16 * (pattern - 4);
            };
        }

        private int blocks() {
            return LANES * items / (size * size);
        }

        /** Returns the row of D, counted through all blocks as if they stood one above the other. */
        private int stackedRow(int item, int lane) {
            if (height == 1 && blocks() > 1) {
                // The 4 by 4 blocks of doubles lie side by side in each group of 16 lanes.
                return lane / 16 + (lane & 12);
            }
            return item % height + height * (lane / size + LANES / size * (item / height));
        }
    }
}
