#include "core/glsl/modules/glslang_module.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <gmodule.h>

G_MODULE_EXPORT TarnCompile tarn_compile;

static GBytes *link_shader(glslang_shader_t *shader, glslang_messages_t rules, char **log)
{
    glslang_program_t *program = glslang_program_create();
    GBytes *spirv = NULL;
    glslang_program_add_shader(program, shader);
    if (glslang_program_link(program, (int)rules)) {
        glslang_program_SPIRV_generate(program, GLSLANG_STAGE_COMPUTE);
        spirv = g_bytes_new(glslang_program_SPIRV_get_ptr(program),
                            glslang_program_SPIRV_get_size(program) * sizeof(unsigned));
    } else {
        *log = g_strdup(glslang_program_get_info_log(program));
    }
    glslang_program_delete(program);
    return spirv;
}

GBytes *tarn_compile(const char *source, char **log)
{
    static gsize started;
    if (g_once_init_enter(&started)) {
        glslang_initialize_process();
        g_once_init_leave(&started, 1);
    }
    glslang_input_t input = {.language = GLSLANG_SOURCE_GLSL,
                             .stage = GLSLANG_STAGE_COMPUTE,
                             .client = GLSLANG_CLIENT_VULKAN,
                             .client_version = GLSLANG_TARGET_VULKAN_1_2,
                             .target_language = GLSLANG_TARGET_SPV,
                             .target_language_version = GLSLANG_TARGET_SPV_1_5,
                             .code = source,
                             .default_version = 450,
                             .default_profile = GLSLANG_NO_PROFILE,
                             .messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT,
                             .resource = glslang_default_resource()};
    glslang_shader_t *shader = glslang_shader_create(&input);
    GBytes *spirv = NULL;
    if (glslang_shader_preprocess(shader, &input) && glslang_shader_parse(shader, &input))
        spirv = link_shader(shader, input.messages, log);
    else
        *log = g_strdup(glslang_shader_get_info_log(shader));
    glslang_shader_delete(shader);
    return spirv;
}
