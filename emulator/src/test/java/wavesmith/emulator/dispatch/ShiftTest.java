package wavesmith.emulator.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import wavesmith.emulator.state.Fault;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ShiftTest {
    private final Shift shift =
            new Shift(new Position(0, 0), at -> at.workgroup() < 5 ? new Position(at.workgroup() + 1, 0) : null);
    private final Phaser meeting = new Phaser(3);

    @Test
    void workgroupsRunAtOnceAndTakeTurnsInOrder() {
        List<Long> turns = new CopyOnWriteArrayList<>();
        assertThat(shift.run(3, at -> {
                    meeting.arriveAndAwaitAdvance();
                    shift.awaitTurn(at.workgroup());
                    turns.add(at.workgroup());
                }))
                .isTrue();
        assertThat(turns).containsExactly(0L, 1L, 2L, 3L, 4L, 5L);
    }

    @Test
    void aFailureFreesThoseThatWait() {
        assertThat(shift.run(3, at -> {
                    meeting.arriveAndAwaitAdvance();
                    shift.awaitTurn(at.workgroup());
                    throw new Fault("out of bounds");
                }))
                .isFalse();
    }
}
