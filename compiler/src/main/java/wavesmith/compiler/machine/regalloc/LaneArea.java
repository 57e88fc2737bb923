package wavesmith.compiler.machine.regalloc;

import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;

/** Cells for scalar values: single lanes of VGPRs, which are written and read whatever EXEC holds. */
final class LaneArea implements SpillArea {
    private final SpillLanes lanes;
    private final int firstLane;

    LaneArea(Function function, int cells) {
        this.lanes = new SpillLanes(function);
        this.firstLane = lanes.allocate(cells);
    }

    @Override
    public void store(PhysicalBuilder builder, int cell, int registers) {
        for (int i = 0; i < Operand.width(registers); i++) {
            int vgpr = lanes.register(firstLane + cell + i);
            Node value = builder.register(Operand.part(registers, i, 1));
            builder.write(Opcodes.V_WRITELANE_B32, vgpr, value, lane(builder, cell + i), builder.register(vgpr));
        }
    }

    @Override
    public void load(PhysicalBuilder builder, int registers, int cell) {
        for (int i = 0; i < Operand.width(registers); i++) {
            Node vgpr = builder.register(lanes.register(firstLane + cell + i));
            builder.write(Opcodes.V_READLANE_B32, Operand.part(registers, i, 1), vgpr, lane(builder, cell + i));
        }
    }

    private Node lane(PhysicalBuilder builder, int cell) {
        return builder.i32(lanes.lane(firstLane + cell));
    }
}
