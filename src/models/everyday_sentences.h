#pragma once

#include <array>
#include <string_view>

namespace keepstone {

/// A spread of what people and assistants write. Their mean embedding is a model's centre.
inline constexpr auto kEverydaySentences = std::to_array<std::string_view>({
    "Can you help me plan a weekend away? We like walking and small museums.",
    "I started a new job last month, and the commute is longer than I expected.",
    "Thanks, that was really useful!",
    "Here are a few options to consider, depending on your budget and how much time you have.",
    "Bring the water to a boil, add the rice, then cover and simmer for twelve minutes.",
    "My knee has been sore since the run on Sunday. Should I rest it?",
    "The function returns null when the file is missing, so check the result before you use it.",
    "Wow, that sounds like so much fun. How did the kids like it?",
    "The treaty ended the war and redrew the borders of three countries.",
    "Please rewrite this email so that it sounds friendlier but still professional.",
    "1. Set a clear goal. 2. Break it into small steps. 3. Review your progress each week.",
    "I've been feeling a bit overwhelmed lately, but talking to friends helps.",
    "What is the difference between a fixed and a variable interest rate?",
    "We watched a great film last night, and I can't stop thinking about the music.",
    "Plants need light, water and well-drained soil; feed them in spring and summer.",
    "The meeting moved to Thursday at 3 pm. Could you send the slides before then?",
    "I'm sorry for the confusion. You are right, and here is the corrected version.",
    "She opened the door slowly and looked out at the empty street.",
    "Which laptop would you recommend for photo editing, under 1,200 dollars?",
    "Regular exercise, enough sleep and a balanced diet all reduce the risk.",
    "Our team won the final! I'm so proud of how hard everyone trained.",
    "The study compared two groups and found a small but significant effect.",
    "Social media can help a small business reach new customers and build trust.",
    "I picked up painting again. It's a lovely way to relax after work.",
});

}  // namespace keepstone
