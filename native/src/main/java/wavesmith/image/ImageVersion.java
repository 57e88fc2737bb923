package wavesmith.image;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.nio.file.Path;
import org.graalvm.nativeimage.ProcessProperties;
import wavesmith.cli.Version;

/** An image's code source is the executable, which is the same in every build. The code is in the library. */
@TargetClass(Version.class)
final class ImageVersion {
    private ImageVersion() {}

    @Substitute
    static Path file() {
        return Path.of(ProcessProperties.getObjectFile("wavesmith_command"));
    }
}
