/*
 * Compiles a file of LLVM IR, writes the code object, and prints what each kernel uses.
 *
 *   cc compile.c $(pkg-config --cflags --libs wavesmith) -o compile
 *   ./compile gfx1100 ../saxpy.ll saxpy.hsaco
 */
#include <stdio.h>
#include <stdlib.h>
#include <wavesmith.h>

static char *read_file(const char *name, size_t *size) {
    FILE *file = fopen(name, "rb");
    long end = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *bytes = end >= 0 ? malloc((size_t)end + 1) : NULL;
    *size = (size_t)end;
    if (!bytes || fseek(file, 0, SEEK_SET) != 0 || fread(bytes, 1, *size, file) != *size) {
        perror(name);
        exit(1);
    }
    fclose(file);
    return bytes;
}

static void write_file(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(name, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) {
        perror(name);
        exit(1);
    }
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: %s TARGET INPUT OUTPUT\n", argv[0]);
        return 2;
    }
    size_t size;
    char *ir = read_file(argv[2], &size);

    const char *options[] = {"--fp-contract=fast", NULL};
    wavesmith_error *error;
    wavesmith_compiler *compiler = wavesmith_new_compiler(argv[1], options, &error);
    wavesmith_code *code = compiler ? wavesmith_compile(compiler, argv[2], ir, size, 0, &error) : NULL;
    wavesmith_free_compiler(compiler);
    free(ir);
    if (!code) {
        fprintf(stderr, "%s\n", error->message);
        wavesmith_free_error(error);
        return 1;
    }

    write_file(argv[3], code->object, code->object_size);
    for (size_t i = 0; i < code->kernel_count; i++) {
        const wavesmith_kernel *kernel = code->kernels[i];
        printf("%s: %u VGPRs, %u SGPRs, occupancy %u\n", kernel->name, kernel->vgprs, kernel->sgprs, kernel->occupancy);
    }
    wavesmith_free_code(code);
    return 0;
}
