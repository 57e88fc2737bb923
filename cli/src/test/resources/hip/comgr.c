// Prints what AMD's libamd_comgr, which the HIP runtime reads code objects with, finds in each file that is named.

#include <amd_comgr/amd_comgr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 1024, LARGEST_FILE = 1 << 22 };

#define MUST(call) \
    if ((call) != AMD_COMGR_STATUS_SUCCESS) fprintf(stderr, "%s failed\n", #call), exit(1)

static amd_comgr_data_t object;

static void read_text(amd_comgr_metadata_node_t node, char *text) {
    size_t size;
    MUST(amd_comgr_get_metadata_string(node, &size, NULL));
    if (size > LONGEST) exit(1);
    MUST(amd_comgr_get_metadata_string(node, &size, text));
}

static void print_node(amd_comgr_metadata_node_t node, const char *path);

static amd_comgr_status_t print_entry(amd_comgr_metadata_node_t key, amd_comgr_metadata_node_t value, void *parent) {
    char name[LONGEST], path[2 * LONGEST];
    read_text(key, name);
    snprintf(path, sizeof path, "%s%s", (const char *)parent, name);
    print_node(value, path);
    if (!strcmp(name, ".symbol")) {
        amd_comgr_symbol_t descriptor;
        uint64_t size;
        read_text(value, name);
        MUST(amd_comgr_symbol_lookup(object, name, &descriptor));
        MUST(amd_comgr_symbol_get_info(descriptor, AMD_COMGR_SYMBOL_INFO_SIZE, &size));
        printf("%s has %d bytes\n", name, (int)size);
    }
    return AMD_COMGR_STATUS_SUCCESS;
}

static void print_node(amd_comgr_metadata_node_t node, const char *path) {
    amd_comgr_metadata_kind_t kind;
    char text[2 * LONGEST];
    MUST(amd_comgr_get_metadata_kind(node, &kind));
    if (kind == AMD_COMGR_METADATA_KIND_MAP) {
        MUST(amd_comgr_iterate_map_metadata(node, print_entry, (void *)path));
    } else if (kind == AMD_COMGR_METADATA_KIND_LIST) {
        size_t count;
        MUST(amd_comgr_get_metadata_list_size(node, &count));
        for (size_t i = 0; i < count; i++) {
            amd_comgr_metadata_node_t item;
            MUST(amd_comgr_index_list_metadata(node, i, &item));
            snprintf(text, sizeof text, "%s[%zu]", path, i);
            print_node(item, text);
        }
    } else {
        read_text(node, text);
        printf("%s = %s\n", path, text);
    }
}

// As HIP does, it asks a bundle for the code object of one processor, which it then moves to the front.
static size_t unbundle(char *bytes, size_t size, const char *isa) {
    amd_comgr_data_t bundle;
    amd_comgr_code_object_info_t found = {.isa = isa};
    MUST(amd_comgr_create_data(AMD_COMGR_DATA_KIND_FATBIN, &bundle));
    MUST(amd_comgr_set_data(bundle, size, bytes));
    MUST(amd_comgr_lookup_code_object(bundle, &found, 1));
    memmove(bytes, bytes + found.offset, found.size);
    return found.size;
}

// A bundle's name is followed by that of the processor to look for.
int main(int count, char **files) {
    static char bytes[LARGEST_FILE];
    for (int i = 1; i < count; i++) {
        char isa[LONGEST];
        size_t length = sizeof isa;
        amd_comgr_metadata_node_t root;
        FILE *file = fopen(files[i], "rb");
        size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        if (bytes[0] == '_') size = unbundle(bytes, size, files[++i]);
        MUST(amd_comgr_create_data(AMD_COMGR_DATA_KIND_EXECUTABLE, &object));
        MUST(amd_comgr_set_data(object, size, bytes));
        MUST(amd_comgr_get_data_isa_name(object, &length, NULL));
        MUST(amd_comgr_get_data_isa_name(object, &length, isa));
        printf("isa = %s\n", isa);
        MUST(amd_comgr_get_data_metadata(object, &root));
        print_node(root, "");
    }
}
